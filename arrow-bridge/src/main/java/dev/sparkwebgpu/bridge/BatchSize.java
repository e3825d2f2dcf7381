package dev.sparkwebgpu.bridge;

/**
 * Bounds on a batch. A batch of a single row may exceed the bounds on bytes.
 *
 * @param bytes the bound on the host
 * @param deviceBytes the bound on the device, where an encoded or cached batch can be larger
 */
public record BatchSize(int rows, long bytes, long deviceBytes) {
    // The first batches are small, because a query with a LIMIT may need only the first rows of a partition.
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
