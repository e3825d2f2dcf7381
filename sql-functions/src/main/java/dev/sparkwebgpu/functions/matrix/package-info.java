/**
 * Internal: {@code transpose_matrix}. Each map task transposes tiles (batches of whole rows), and cuts each tile into
 * stripes (ranges of columns). One shuffle brings together the blocks of each stripe, and the reduce task joins them in
 * the order of the row index.
 */
package dev.sparkwebgpu.functions.matrix;
