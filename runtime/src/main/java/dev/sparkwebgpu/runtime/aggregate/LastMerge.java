package dev.sparkwebgpu.runtime.aggregate;

import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.PackedRows;
import dev.sparkwebgpu.bridge.Share;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.op.aggregate.FinishingProgram;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.Output;
import dev.sparkwebgpu.runtime.task.OutputReader;
import dev.sparkwebgpu.runtime.task.StageTask;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Merges states for the last time, and computes the stage's output from them while they are on the device. */
final class LastMerge implements AutoCloseable {
    private final List<ColumnType> types;
    private final FinishingProgram program;
    private final ListSerializer serializer;
    private final DeviceRunner runner;
    private final OutputReader reader;
    private final Function<Iterator<HostBatch>, Iterator<InternalRow>> bySpark;
    private final BatchBuilder builder;
    private @Nullable HostBatch beingReplayed;

    /** {@code bySpark} computes the same output from batches of states, each of which is valid until the next. */
    LastMerge(
            StageTask task,
            FinishingProgram program,
            ListSerializer serializer,
            Function<Iterator<HostBatch>, Iterator<InternalRow>> bySpark) {
        this.program = program;
        this.serializer = serializer;
        this.bySpark = bySpark;
        types = program.outputTypes();
        runner = task.runner(program);
        reader = OutputReader.ofStage(task, runner, program.finishedTypes());
        builder = new BatchBuilder(types, HostMemory.allocator());
    }

    /** Returns an output that the caller closes, or nothing if this takes separate steps. */
    Optional<Output> run(List<PackedBatch> states, Share share) {
        List<Output> outputs = new ArrayList<>();
        try (PackedRows input = new PackedRows(types, states, HostMemory.allocator())) {
            runner.runWhole(input, (execution, merged, end, isLast) -> {
                // With several slices, a key might come twice.
                DeviceBatch output = (isLast ? program.finish(execution, merged) : Optional.<DeviceBatch>empty())
                        .orElseThrow(() -> new DoesNotFitException("The last merge takes several batches"));
                outputs.add(
                        serializer.hasLists()
                                ? reader.download(execution, output)
                                : reader.read(
                                        execution,
                                        output,
                                        share,
                                        () -> bySpark.apply(
                                                Scala.mapped(input.pieces().iterator(), this::unpack))));
            });
            return outputs.stream().findFirst().map(this::serialized);
        } catch (DeviceFailure failure) {
            // The separate steps meet a lasting failure again, and keep the states that Spark needs.
            return Optional.empty();
        }
    }

    private Output serialized(Output output) {
        try {
            return output instanceof Output.Columns columns
                    ? new Output.Columns(serializer.serialize(columns.batch()))
                    : output;
        } catch (RuntimeException failure) {
            output.close();
            throw failure;
        }
    }

    private HostBatch unpack(PackedBatch states) {
        closeReplayed();
        beingReplayed = PackedBatch.unpack(List.of(states), builder);
        return beingReplayed;
    }

    private void closeReplayed() {
        if (beingReplayed != null) {
            beingReplayed.close();
            beingReplayed = null;
        }
    }

    @Override
    public void close() {
        closeReplayed();
        builder.close();
        runner.close();
    }
}
