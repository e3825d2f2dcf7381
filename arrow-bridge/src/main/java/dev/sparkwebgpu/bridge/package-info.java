/** Internal: Arrow columns to the device and back, and the batch loop of a partition. */
package dev.sparkwebgpu.bridge;
