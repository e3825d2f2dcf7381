package dev.sparkwebgpu.functions.matrix;

import org.apache.spark.Partitioner;

/**
 * Routes a block by its key, which holds a partition and a stripe. Within a partition, the blocks of row indices sort
 * before all stripes.
 */
final class BlockPartitioner extends Partitioner {
    private static final long serialVersionUID = 1L;

    static final int INDICES = -1;

    private final int partitions;

    BlockPartitioner(int partitions) {
        this.partitions = partitions;
    }

    static long key(int partition, int stripe) {
        return ((long) partition << Integer.SIZE) + stripe + 1;
    }

    static int stripeOf(long key) {
        return (int) key - 1;
    }

    @Override
    public int numPartitions() {
        return partitions;
    }

    @Override
    public int getPartition(Object key) {
        return (int) ((Long) key >> Integer.SIZE);
    }
}
