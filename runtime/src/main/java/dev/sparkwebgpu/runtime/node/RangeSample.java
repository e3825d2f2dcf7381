package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.column.ClosingBatchIterator;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.spark.Partitioner;
import org.apache.spark.RangePartitioner;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.codegen.LazilyGeneratedOrdering;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.Product2;
import scala.Tuple2;

/** Has Spark sample the keys of a range shuffle, and find the bounds of its partitions. */
final class RangeSample {
    private RangeSample() {}

    static Partitioner partitioner(RangePartitioning range, WebGpuStageExec keys) {
        List<SortOrder> order = new ArrayList<>();
        for (SortOrder key : Scala.list(range.ordering())) {
            order.add(new SortOrder(
                    new BoundReference(order.size(), key.dataType(), true),
                    key.direction(),
                    key.nullOrdering(),
                    Scala.seq(List.of())));
        }
        int perPartition = keys.conf().rangeExchangeSampleSizePerPartition();
        return new RangePartitioner<>(
                range.numPartitions(),
                pairs(keys, Math.max((long) perPartition * range.numPartitions(), 1)),
                true,
                perPartition,
                new LazilyGeneratedOrdering(Scala.seq(order)),
                Scala.tag(InternalRow.class));
    }

    private static RDD<Product2<InternalRow, Object>> pairs(WebGpuStageExec keys, long sampleSize) {
        List<DataType> types = Chains.typesOf(keys);
        return Scala.mapPartitions(keys.forNextStage(false), Product2.class, (partition, elements) -> {
            Gatherer gatherer = Gatherer.ofStage(types, elements);
            BatchSize size = new BatchSize(Integer.MAX_VALUE, HostMemory.batchBytes());
            SplittableRandom random = new SplittableRandom(partition);
            return Scala.concat(new ClosingBatchIterator<Iterator<Product2<InternalRow, Object>>>(
                    gatherer,
                    () -> gatherer.nextOnHost(size),
                    batch -> new StandIns(new BatchRows(batch, types), batch.rows(), sampleSize, random),
                    wideRow -> List.of(pairOf(wideRow)).iterator()));
        });
    }

    private static Product2<InternalRow, Object> pairOf(InternalRow key) {
        return new Tuple2<>(key.copy(), null);
    }

    /**
     * A batch's keys, in which a random key of each stretch stands in for the others. Spark then counts every row, though few are
     * built. The batch alone still has enough stretches for the whole sample.
     */
    private static final class StandIns implements Iterator<Product2<InternalRow, Object>> {
        private final BatchRows keys;
        private final int rows;
        private final int stretch;
        private final SplittableRandom random;
        private @Nullable Product2<InternalRow, Object> standIn;
        private int stretchEnd;
        private int given;

        StandIns(BatchRows keys, int rows, long sampleSize, SplittableRandom random) {
            this.keys = keys;
            this.rows = rows;
            this.random = random;
            stretch = (int) Math.max(rows / sampleSize, 1);
        }

        @Override
        public boolean hasNext() {
            return given < rows;
        }

        @Override
        public Product2<InternalRow, Object> next() {
            if (standIn == null || given == stretchEnd) {
                stretchEnd = given + Math.min(stretch, rows - given);
                standIn = pairOf(keys.at(random.nextInt(given, stretchEnd)));
            }
            given++;
            return standIn;
        }
    }
}
