package dev.sparkwebgpu.functions.matrix;

import dev.sparkwebgpu.kernels.Sizes;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * Cuts the input's columns into stripes, and assigns the stripes to partitions in order. Every task derives the same
 * stripes from the length of any row, so no pass over the input is needed beforehand.
 */
record Stripes(int columns, int partitions) {
    // A reduce task needs one stripe in memory at a time. Spark can spill the others.
    private static final int STRIPES_PER_PARTITION = 4;
    private static final int MOST_COLUMNS = 64;

    int count() {
        return (int) Sizes.ceilDiv(columns, width());
    }

    int firstColumn(int stripe) {
        return (int) Math.min((long) stripe * width(), columns);
    }

    int partitionOf(int stripe) {
        return (int) ((long) stripe * partitions / count());
    }

    /**
     * The partitions that need the row indices. Partition 0 always does, so that the indices are checked even if the
     * matrix has no columns.
     */
    BitSet owners() {
        BitSet owners = new BitSet();
        owners.set(0);
        IntStream.range(0, count()).map(this::partitionOf).forEach(owners::set);
        return owners;
    }

    private int width() {
        return (int) Math.max(
                1, Math.min(Sizes.ceilDiv(columns, (long) STRIPES_PER_PARTITION * partitions), MOST_COLUMNS));
    }
}
