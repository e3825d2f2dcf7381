package dev.sparkwebgpu.functions.matrix;

import dev.sparkwebgpu.kernels.Sizes;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * How the columns of the input are cut into stripes, and dealt to partitions in order. Every task finds the same cut
 * from the length of any row, so no pass over the input is needed beforehand.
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

    /** The partitions that need the index. The first one checks it even if there is no column. */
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
