package dev.sparkwebgpu.runtime.shuffle;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.RowChecksum;
import dev.sparkwebgpu.bridge.spill.HeapHold;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.MapOutputProcessor;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.ShuffleBlock;
import dev.sparkwebgpu.runtime.task.TaskHeap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.shuffle.ShuffleWriteMetricsReporter;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter;
import org.apache.spark.sql.types.DataType;
import scala.Tuple2;

/**
 * Writes a map task's {@link ShuffleBlock}s: to a {@link MapOutputFile} if the heap can hold them all, and otherwise through
 * Spark's writer, which can spill.
 */
final class ShuffleBlockWriter extends MapOutputProcessor {
    private static final long serialVersionUID = 1L;
    // For less output, compressing takes no time that matters, and it shrinks the headers that are much of each block.
    private static final long FEWEST_BYTES = 256 << 10;
    private static final int LARGEST_COMPRESSIBLE_SHARE = 8;

    private final List<DataType> types;
    private final scala.collection.immutable.Map<String, SQLMetric> metrics;
    private final boolean keepsChecksum;

    ShuffleBlockWriter(
            List<DataType> types, scala.collection.immutable.Map<String, SQLMetric> metrics, boolean keepsChecksum) {
        this.keepsChecksum = keepsChecksum;
        this.types = types;
        this.metrics = metrics;
    }

    @Override
    public ShuffleWriteMetricsReporter createMetricsReporter(TaskContext task) {
        return new SQLShuffleWriteMetricsReporter(task.taskMetrics().shuffleWriteMetrics(), metrics);
    }

    @Override
    protected MapStatus write(
            scala.collection.Iterator<Object> records,
            ShuffleDependency<?, ?, ?> shuffle,
            long mapId,
            TaskContext task,
            Function<Iterator<Object>, MapStatus> sparksWriter) {
        AtomicLong rowsLessRecords = new AtomicLong();
        RowChecksum checksum = new RowChecksum(SparkTypes.inputCarriers(types));
        Iterator<ShuffleBlock> blocks = Scala.asJava(records.map(record -> {
            ShuffleBlock block = (ShuffleBlock) record;
            rowsLessRecords.addAndGet(block.rowCount()
                    - (block instanceof ShuffleBlock.Wide ? block.records().size() : 1));
            if (keepsChecksum) {
                checksum.add(block.partition(), packed(block));
            }
            return block;
        }));
        MapStatus status = writeBlocks(blocks, shuffle, mapId, task, sparksWriter);
        // Spark's writer has counted records, and the metrics are of rows. A SQL metric ignores a negative addition.
        task.taskMetrics().shuffleWriteMetrics().incRecordsWritten(rowsLessRecords.get());
        SQLMetric written = metrics.apply(SQLShuffleWriteMetricsReporter.SHUFFLE_RECORDS_WRITTEN());
        written.set(written.value() + rowsLessRecords.get());
        return keepsChecksum
                ? MapStatuses.withChecksum(status, shuffle.partitioner().numPartitions(), checksum.value())
                : status;
    }

    /** Whether a row is wide depends on the executor's memory, and its checksum must not. */
    private PackedBatch packed(ShuffleBlock block) {
        if (block instanceof ShuffleBlock.Packed packed) {
            return packed.rows();
        }
        try (Gatherer gatherer = Gatherer.ofRows(
                                types,
                                List.<InternalRow>of(((ShuffleBlock.Wide) block).row())
                                        .iterator())
                        .includingWideRows();
                HostBatch batch = gatherer.nextOnHost(new BatchSize(1, Long.MAX_VALUE))) {
            return PackedBatch.of(requireNonNull(batch));
        }
    }

    private MapStatus writeBlocks(
            Iterator<ShuffleBlock> blocks,
            ShuffleDependency<?, ?, ?> shuffle,
            long mapId,
            TaskContext task,
            Function<Iterator<Object>, MapStatus> sparksWriter) {
        Deque<ShuffleBlock> held = new ArrayDeque<>();
        HeapHold heap = TaskHeap.get().newHold();
        if (MapOutputFile.suits(shuffle) && holdsAll(blocks, held, heap)) {
            List<ShuffleBlock.Packed> all =
                    held.stream().map(ShuffleBlock.Packed.class::cast).toList();
            return MapOutputFile.write(all, compressingPays(all), shuffle, mapId, task, createMetricsReporter(task));
        }
        heap.resize(0);
        Iterator<ShuffleBlock> first =
                Stream.generate(held::removeFirst).limit(held.size()).iterator();
        Iterator<Object> pairs = Scala.concat(Scala.mapped(
                Scala.concat(List.of(first, blocks).iterator()),
                block -> Scala.<InternalRow, Object>mapped(
                        block.records().iterator(), record -> new Tuple2<>(block.partition(), record))));
        return sparksWriter.apply(pairs);
    }

    private static boolean holdsAll(Iterator<ShuffleBlock> blocks, Deque<ShuffleBlock> held, HeapHold heap) {
        long bytes = 0;
        while (blocks.hasNext()) {
            held.add(blocks.next());
            if (!(held.getLast() instanceof ShuffleBlock.Packed block)) {
                return false;
            }
            bytes += block.rows().writtenBytes();
            // The blocks may take only half of the task's heap allowance. The rest is for its join tables.
            if (bytes > HostMemory.heapBytes() / 2 || !heap.resize(bytes)) {
                return false;
            }
        }
        return true;
    }

    /** Compressing numbers that are bit-packed already takes a third of a task, and gains little. */
    private boolean compressingPays(List<ShuffleBlock.Packed> blocks) {
        long bytes = blocks.stream().mapToLong(ShuffleBlock.Packed::recordBytes).sum();
        return bytes < FEWEST_BYTES
                || blocks.stream()
                                .mapToLong(block -> block.compressibleBytes(types))
                                .sum()
                        > bytes / LARGEST_COMPRESSIBLE_SHARE;
    }
}
