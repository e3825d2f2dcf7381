/** Internal: the commands of {@code java -jar}. They run without Spark, so they may use only the kernels module. */
package dev.sparkwebgpu.cli;
