package dev.sparkwebgpu.runtime.join;

import com.esotericsoftware.kryo.io.Input;
import com.google.common.collect.Lists;
import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.RowChoice;
import dev.sparkwebgpu.bridge.join.JoinTable;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.column.ClosingBatchIterator;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.ShuffleBlock;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastMode;
import org.apache.spark.sql.execution.joins.HashedRelation;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;

/**
 * The rows of a broadcast, as the records in which tasks have packed them.
 *
 * <p>Spark joins the last row of a key first, and the device the first. So each task packs its rows backwards, and a
 * table takes the records from the last to the first.
 */
public record BroadcastBlocks(List<DataType> types, List<InternalRow> records) {
    // A block is unpacked whole if Spark needs its rows.
    private static final BatchSize SIZE = new BatchSize(1 << 18, 8 << 20);

    /** Turns each partition's batches into records. */
    public static RDD<InternalRow> pack(RDD<ColumnarBatch> input, List<DataType> types) {
        return Scala.mapPartitions(input, InternalRow.class, (partition, batches) -> {
            Gatherer gatherer = Gatherer.ofBatches(types, batches).includingWideRows();
            return Scala.<HostBatch, InternalRow>mapped(
                    ClosingBatchIterator.batches(gatherer, () -> gatherer.nextOnHost(SIZE)),
                    batch -> new ShuffleBlock.Packed(
                                    partition, PackedBatch.of(batch, RowChoice.backwards(batch.rows())))
                            .records()
                            .get(0));
        });
    }

    private static Input open(InternalRow record) {
        return new Input(((UnsafeRow) record).getBytes());
    }

    public long rowCount() {
        return records.stream()
                .mapToLong(record -> PackedBatch.readRowCount(open(record)))
                .sum();
    }

    public long tableBytes() {
        return records.stream()
                .mapToLong(record -> JoinTable.deviceBytes(PackedBatch.read(open(record))))
                .sum();
    }

    /** The rows in the order of a table on the device. */
    Iterator<PackedBatch> forTable() {
        return Scala.mapped(Lists.reverse(records).iterator(), record -> PackedBatch.read(open(record)));
    }

    /** Builds what Spark would have broadcast. This needs no task. */
    public HashedRelation toRelation(BroadcastMode mode) {
        Iterator<InternalRow> rows =
                Scala.concat(Scala.mapped(records.iterator(), record -> rowsOf(PackedBatch.read(open(record)))));
        return (HashedRelation) mode.transform(Scala.asScala(rows), Option.apply(rowCount()));
    }

    private Iterator<InternalRow> rowsOf(PackedBatch packed) {
        try (BatchBuilder builder = new BatchBuilder(SparkTypes.inputCarriers(types), HostMemory.allocator());
                HostBatch batch = PackedBatch.unpack(List.of(packed), builder)) {
            BatchRows rows = new BatchRows(batch, types);
            return IntStream.range(0, batch.rows())
                    .<InternalRow>mapToObj(
                            row -> rows.at(batch.rows() - 1 - row).copy())
                    .toList()
                    .iterator();
        }
    }
}
