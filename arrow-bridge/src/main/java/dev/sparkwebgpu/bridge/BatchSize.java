package dev.sparkwebgpu.bridge;

/**
 * Bounds on a batch. One row may pass those on bytes.
 *
 * @param bytes on the host
 * @param deviceBytes on the device, where a batch that is encoded or cached can be larger
 */
public record BatchSize(int rows, long bytes, long deviceBytes) {
    // A query with a LIMIT may need only the first rows of a partition.
    private static final int FIRST_ROWS = 1 << 15;
    private static final int GROWTH_BITS = 3;

    public BatchSize(int rows, long bytes) {
        this(rows, bytes, bytes);
    }

    /** The bounds for a partition's batch of this number, counted from 0. */
    public BatchSize forBatch(int number) {
        long grown = (long) FIRST_ROWS << Math.min((long) number * GROWTH_BITS, Integer.SIZE);
        return new BatchSize((int) Math.min(rows, grown), bytes, deviceBytes);
    }
}
