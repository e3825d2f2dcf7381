package dev.sparkwebgpu.kernels.column;

/**
 * Where one column's Arrow buffers lie in a device buffer, as byte offsets that are multiples of 4.
 *
 * @param length the number of values
 * @param validity 0 if no value is null
 * @param values the values, or the offsets of a string or list column
 * @param bytes the bytes of a string column
 * @param views whether a string column has a start and an end for each value, which is not Arrow's layout
 */
public record ColumnLayout(int length, long validity, long values, long bytes, long byteCount, boolean views) {
    public ColumnLayout(int length, long validity, long values, long bytes, long byteCount) {
        this(length, validity, values, bytes, byteCount, false);
    }

    /** The same column, this many bytes further into a buffer. */
    public ColumnLayout movedBy(long distance) {
        return new ColumnLayout(
                length, validity == 0 ? 0 : validity + distance, values + distance, bytes + distance, byteCount, views);
    }
}
