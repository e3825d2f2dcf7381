package dev.sparkwebgpu.runtime.python;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.RowChoice;
import dev.sparkwebgpu.bridge.RowWidths;
import dev.sparkwebgpu.bridge.spill.BatchQueue;
import dev.sparkwebgpu.runtime.column.ClosingBatchIterator;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.task.Operator;
import dev.sparkwebgpu.runtime.task.Output;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.util.ArrowUtils;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stage's output into batches of arguments for Python, and queues the columns that pass around the UDFs. The batches
 * end at the rows where Spark's do, because a function can tell: pandas turns a batch of integers into floats if it has a null.
 */
final class ArgumentBatches implements AutoCloseable {
    private final PythonUdfOperator.Factory stage;
    private final Operator input;
    private final BatchQueue passing;
    // Spark's settings size these batches, so they come from the memory that Spark would have used for them.
    private final BufferAllocator allocator =
            ArrowUtils.rootAllocator().newChildAllocator("Python arguments", 0, Long.MAX_VALUE);
    private final BatchBuilder builder;
    private Iterator<HostBatch> replayed = Collections.emptyIterator();
    // The rows that the current batch of arguments has room for.
    private int room;
    // The batch that is being cut, of which so many rows are taken.
    private @Nullable HostBatch source;
    private int taken;
    private boolean ended;

    ArgumentBatches(PythonUdfOperator.Factory stage, Operator input, BatchQueue passing) {
        this.stage = stage;
        this.input = input;
        this.passing = passing;
        builder = new BatchBuilder(
                SparkTypes.carriers(
                        stage.arguments().stream().map(stage.types()::get).toList()),
                allocator);
    }

    /** Returns null at the end. The caller closes the batch. */
    @Nullable
    HostBatch next() {
        builder.start();
        room = stage.batchRows();
        while (room > 0 && builder.bytes() < stage.batchBytes() && fetch()) {
            room -= take(requireNonNull(source));
        }
        return room == stage.batchRows() ? null : builder.build(stage.batchRows() - room);
    }

    private int take(HostBatch batch) {
        List<FieldVector> arguments =
                stage.arguments().stream().map(batch.vectors()::get).toList();
        int count = RowWidths.rowsWithin(
                arguments, taken, Math.min(room, batch.rows() - taken), stage.batchBytes() - builder.bytes());
        for (int column = 0; column < arguments.size(); column++) {
            builder.column(column).addRange(arguments.get(column), taken, count);
        }
        passing.add(PackedBatch.of(batch.firstColumns(stage.passingColumns()), RowChoice.range(taken, count)));
        taken += count;
        return count;
    }

    /** Finds rows that are not yet taken. */
    private boolean fetch() {
        while (!ended && (source == null || taken == source.rows())) {
            taken = 0;
            source = replayed.hasNext() ? replayed.next() : readInput();
        }
        return !ended;
    }

    /** Returns null at the end, and at a replay. A replay is read no further than is needed, since its next row may fail. */
    private @Nullable HostBatch readInput() {
        Output output = input.next();
        ended = output == null;
        if (output instanceof Output.Rows rows) {
            Gatherer gatherer =
                    Gatherer.ofOutputRows(stage.types(), rows.rows()).includingWideRows();
            replayed = ClosingBatchIterator.batches(
                    gatherer, () -> gatherer.nextOnHost(new BatchSize(room, HostMemory.PASSING_BYTES)));
        }
        return output instanceof Output.Columns columns ? columns.batch() : null;
    }

    @Override
    public void close() {
        builder.close();
        allocator.close();
    }
}
