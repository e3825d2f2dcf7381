/** Internal: the device and the kernels that run on it. Nothing in or below this package is public API. */
package dev.sparkwebgpu.kernels;
