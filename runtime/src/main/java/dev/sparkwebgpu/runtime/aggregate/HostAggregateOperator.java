package dev.sparkwebgpu.runtime.aggregate;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.spill.BatchQueue;
import dev.sparkwebgpu.bridge.spill.BatchStore;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.column.ClosingBatchIterator;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.Operator;
import dev.sparkwebgpu.runtime.task.Output;
import dev.sparkwebgpu.runtime.task.StageTask;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Passes on the output of a select, and keeps some of its columns. At the end it gives what Spark's own aggregate makes of
 * those. That aggregate sees the rows that it would see without the plugin, in their order, so it gives the same values.
 */
public final class HostAggregateOperator implements Operator {
    /**
     * A stage that ends in the host's part of an aggregate.
     *
     * @param select gives the output's columns, and then more
     * @param types the types of all those columns
     * @param kept the numbers of the columns that {@code aggregate} reads
     * @param functions the names of the functions, for a warning
     */
    public record Factory(
            Operator.Factory select, List<DataType> types, List<Integer> kept, Replayer aggregate, String functions)
            implements Operator.Factory {
        @Override
        public Operator open(StageTask task) {
            return new HostAggregateOperator(this, task);
        }
    }

    private final Factory stage;
    private final StageTask task;
    private final Operator input;
    private final List<DataType> keptTypes;
    private final BatchQueue queue;

    private Iterator<HostBatch> replayed = Collections.emptyIterator();

    private boolean ended;

    private HostAggregateOperator(Factory stage, StageTask task) {
        this.stage = stage;
        this.task = task;
        input = stage.select().open(task);
        keptTypes = stage.kept().stream().map(stage.types()::get).toList();
        queue = new BatchQueue(
                new BatchStore.Room(task.spills(), HostMemory.heapBytes()),
                SparkTypes.carriers(keptTypes),
                HostMemory.allocator());
    }

    @Override
    public @Nullable Output next() {
        if (ended) {
            return null;
        }
        HostBatch batch = nextBatch();
        if (batch == null) {
            ended = true;
            Iterator<Iterator<InternalRow>> rows = Scala.mapped(
                    Stream.generate(queue::poll).takeWhile(Objects::nonNull).iterator(), this::rowsOf);
            return new Output.Rows(task.through(stage.aggregate(), Scala.concat(rows)));
        }
        queue.add(PackedBatch.of(batch.columns(stage.kept())));
        task.countHostRows(batch.rows(), stage.functions());
        return new Output.Columns(batch.firstColumns(task.work().outputTypes().size()));
    }

    private @Nullable HostBatch nextBatch() {
        while (!replayed.hasNext()) {
            Output output = input.next();
            if (!(output instanceof Output.Rows rows)) {
                return output == null ? null : ((Output.Columns) output).batch();
            }
            Gatherer gatherer =
                    Gatherer.ofOutputRows(stage.types(), rows.rows()).includingWideRows();
            replayed = ClosingBatchIterator.batches(
                    gatherer, () -> gatherer.nextOnHost(new BatchSize(Integer.MAX_VALUE, HostMemory.PASSING_BYTES)));
        }
        return replayed.next();
    }

    private Iterator<InternalRow> rowsOf(HostBatch batch) {
        TaskContext.get().killTaskIfInterrupted();
        return new BatchRows(batch, keptTypes);
    }

    @Override
    public void close() {
        input.close();

        queue.close();
    }
}
