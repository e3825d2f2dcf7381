package dev.sparkwebgpu.kernels.column;

/**
 * Where one column's Arrow buffers lie in a device buffer, as byte offsets that are multiples of 4.
 *
 * @param length the number of values
 * @param validity 0 if no value is null
 * @param values the values, or the offsets of a string or list column
 * @param bytes the bytes of a string column
 */
public record ColumnLayout(int length, long validity, long values, long bytes, long byteCount) {}
