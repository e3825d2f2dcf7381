/** Internal: the SQL functions on a tensor in each row, with their checks and their CPU implementations. */
package dev.sparkwebgpu.functions.tensor;
