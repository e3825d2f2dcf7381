/**
 * Internal: {@code transpose_matrix}. Each map task transposes tiles of whole rows, and cuts them into stripes of
 * columns. One shuffle brings a stripe's blocks together, and they are joined in the order of the index.
 */
package dev.sparkwebgpu.functions.matrix;
