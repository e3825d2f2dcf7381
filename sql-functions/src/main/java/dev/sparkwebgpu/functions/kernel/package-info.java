/** Internal: {@code webgpu_kernel}, which runs a user's own WGSL on the rows of each partition. */
package dev.sparkwebgpu.functions.kernel;
