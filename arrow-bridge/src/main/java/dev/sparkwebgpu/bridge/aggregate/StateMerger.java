package dev.sparkwebgpu.bridge.aggregate;

import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.PackedRows;
import dev.sparkwebgpu.bridge.spill.KeySplitter;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Timings;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Input;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.op.aggregate.AggregatePlan;
import dev.sparkwebgpu.kernels.op.aggregate.AggregateProgram;
import dev.sparkwebgpu.kernels.op.aggregate.FinishingProgram;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** Merges and splits the states of one aggregation on the device. The methods may throw {@link DeviceFailure}. */
public final class StateMerger implements AutoCloseable {

    private final List<ColumnType> types;
    private final int keys;
    private final BufferAllocator allocator;
    private final BatchBuilder builder;
    private final DeviceRunner merger;
    private final Optional<DeviceRunner> finisher;
    private final KeySplitter splitter;

    /** @param finish computes the output from states together with their last merge, or is null if the caller wants the states */
    public StateMerger(
            GpuDevice device,
            AggregatePlan plan,
            @Nullable SelectPlan finish,
            BufferAllocator allocator,
            Timings timings) {

        AggregateProgram program = AggregateProgram.overStates(plan);
        types = program.outputTypes();
        keys = plan.keys().size();
        this.allocator = allocator;
        builder = new BatchBuilder(types, allocator);
        merger = new DeviceRunner(device, program, allocator, timings);
        finisher = Optional.ofNullable(finish)
                .map(last -> new DeviceRunner(device, new FinishingProgram(program, last), allocator, timings));
        splitter = new KeySplitter(
                types,
                Input.columns(types.subList(0, keys), 0, Position.ROW).stream()
                        .map(Expr.class::cast)
                        .toList(),
                splitting -> new DeviceRunner(device, splitting, allocator, timings));
    }

    HostBatch unpack(PackedBatch states) {
        return PackedBatch.unpack(List.of(states), builder);
    }

    /** The approximate bytes that the states take on the device, including the hash table that groups them. */
    long deviceBytes(PackedBatch states) {
        return states.unpackedBytes() + tableBytes(states.rows());
    }

    long deviceBytes(HostBatch states) {
        return states.load().bytes() + tableBytes(states.rows());
    }

    private long tableBytes(long rows) {
        return rows * (Long.BYTES + Integer.BYTES * keys);
    }

    /** Returns a second batch over the same memory, which the caller closes. */
    HostBatch share(HostBatch states) {
        return states.slice(0, states.rows(), allocator);
    }

    /**
     * Merges batches of states. Returns one batch if the result fits in one row slice. The caller closes the batches.
     */
    List<HostBatch> merge(List<PackedBatch> batches) {
        try (PackedRows input = new PackedRows(types, batches, allocator)) {
            return merger.runWhole(input);
        }
    }

    /** Merges all states of some keys, and returns the aggregate's output for them. Is empty if that takes separate steps. */
    Optional<List<HostBatch>> mergeAndFinish(List<PackedBatch> batches) {
        try (PackedRows input = new PackedRows(types, batches, allocator)) {
            return finisher.map(runner -> runner.runWhole(input));
        } catch (DeviceFailure failure) {
            // The separate steps meet a lasting failure again, and keep the states that Spark needs.
            return Optional.empty();
        }
    }

    /** Packs the batches, and closes them. */
    List<PackedBatch> packAll(List<HostBatch> batches) {
        try {
            return batches.stream().map(PackedBatch::of).collect(Collectors.toCollection(ArrayList::new));
        } finally {
            batches.forEach(HostBatch::close);
        }
    }

    /** Splits a batch by its keys, and hands over each piece with the number of its part. */
    void split(PackedBatch states, int round, ObjIntConsumer<PackedBatch> parts) {
        try (PackedRows input = new PackedRows(types, List.of(states), allocator)) {
            splitter.split(input, round, parts);
        }
    }

    void split(HostBatch states, int round, ObjIntConsumer<PackedBatch> parts) {
        splitter.split(states, round, parts);
    }

    @Override
    public void close() {
        builder.close();
        merger.close();
        finisher.ifPresent(DeviceRunner::close);
        splitter.close();
    }
}
