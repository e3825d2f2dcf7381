package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.bridge.BatchPartitioner;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.runtime.column.ClosingBatchIterator;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.Scan;
import dev.sparkwebgpu.runtime.task.ShuffleBlock;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.Partition;
import org.apache.spark.Partitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.DeterministicLevel;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.random.XORShiftRandom;

/**
 * The map side of a shuffle.
 *
 * @param partitions fewer than were asked for, if there are not that many ranges
 */
public record ShuffleMapSide(RDD<ShuffleBlock> blocks, int partitions) {
    /** The child of a hash or range partitioning is a stage that orders its batches for it. */
    static ShuffleMapSide of(Partitioning partitioning, SparkPlan child) {
        int partitions = partitioning.numPartitions();
        if (partitioning instanceof HashPartitioning) {
            return new ShuffleMapSide(((WebGpuStageExec) child).shuffleBlocks(partitions, null), partitions);
        }
        if (partitioning instanceof RangePartitioning range) {
            Partitioner ranges = RangeSample.partitioner(range, ((WebGpuStageExec) child).sortKeys());
            return new ShuffleMapSide(
                    ((WebGpuStageExec) child).shuffleBlocks(ranges.numPartitions(), ranges), ranges.numPartitions());
        }
        return new ShuffleMapSide(dealt(child, partitions), partitions);
    }

    /** Sends the rows to each partition in turn, starting with the partition that Spark starts with. */
    private static RDD<ShuffleBlock> dealt(SparkPlan child, int partitions) {
        List<DataType> types = Chains.typesOf(child);
        boolean columnar = child.supportsColumnar();
        RDD<?> input = Scan.outputOf(child);
        RDD<ShuffleBlock> blocks = Scala.mapPartitions(input, ShuffleBlock.class, (partition, units) -> {
            Gatherer gatherer = Gatherer.of(types, columnar, units);
            BatchSize size = new BatchSize(Integer.MAX_VALUE, HostMemory.batchBytes());
            AtomicLong turn =
                    new AtomicLong(new XORShiftRandom(TaskContext.get().partitionId()).nextInt(partitions) + 1L);
            return Scala.concat(new ClosingBatchIterator<Iterator<ShuffleBlock>>(
                    gatherer,
                    () -> gatherer.nextOnHost(size),
                    batch -> deal(batch, turn.getAndAdd(batch.rows()), partitions),
                    row -> List.<ShuffleBlock>of(
                                    new ShuffleBlock.Wide((int) (turn.getAndIncrement() % partitions), row))
                            .iterator()));
        });
        // A retry deals alike only if the child has sorted its rows.
        return partitions == 1 || child.conf().sortBeforeRepartition() ? blocks : new OrderSensitive(blocks);
    }

    private static Iterator<ShuffleBlock> deal(HostBatch batch, long firstTurn, int partitions) {
        if (partitions == 1) {
            return List.<ShuffleBlock>of(new ShuffleBlock.Packed(0, PackedBatch.of(batch)))
                    .iterator();
        }
        List<ShuffleBlock> blocks = new ArrayList<>();
        BatchPartitioner.unsorted(
                batch,
                partitions,
                row -> (int) ((firstTurn + row) % partitions),
                (rows, partition) -> blocks.add(new ShuffleBlock.Packed(partition, rows)));
        return blocks.iterator();
    }

    /** Makes Spark run the whole stage again after a loss, and not just one task, if the order of the input can differ. */
    private static final class OrderSensitive extends RDD<ShuffleBlock> {
        private static final long serialVersionUID = 1L;

        OrderSensitive(RDD<ShuffleBlock> parent) {
            super(parent, Scala.tag(ShuffleBlock.class));
        }

        private RDD<ShuffleBlock> blocks() {
            return firstParent(Scala.tag(ShuffleBlock.class));
        }

        @Override
        public Partition[] getPartitions() {
            return blocks().partitions();
        }

        @Override
        public scala.collection.Iterator<ShuffleBlock> compute(Partition partition, TaskContext context) {
            return blocks().iterator(partition, context);
        }

        @Override
        public scala.Enumeration.Value getOutputDeterministicLevel() {
            scala.Enumeration.Value level = blocks().outputDeterministicLevel();
            return level.equals(DeterministicLevel.UNORDERED()) ? DeterministicLevel.INDETERMINATE() : level;
        }
    }
}
