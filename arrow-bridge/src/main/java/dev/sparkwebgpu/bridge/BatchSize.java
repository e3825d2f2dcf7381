package dev.sparkwebgpu.bridge;

/**
 * Bounds on a batch. One row may pass {@code bytes}.
 */
public record BatchSize(int rows, long bytes) {
    // A query with a LIMIT may need only the first rows of a partition.
    private static final int FIRST_ROWS = 1 << 15;
    private static final int GROWTH_BITS = 3;

    /** The bounds for a partition's batch of this number, counted from 0. */
    public BatchSize forBatch(int number) {
        long grown = (long) FIRST_ROWS << Math.min((long) number * GROWTH_BITS, Integer.SIZE);
        return new BatchSize((int) Math.min(rows, grown), bytes);
    }
}
