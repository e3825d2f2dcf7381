/** The SQL functions on a tensor in each row: their checks, their CPU implementations and their GPU translations. */
package dev.sparkwebgpu.functions.tensor;
