package dev.sparkwebgpu.bridge.aggregate;

import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Timings;
import dev.sparkwebgpu.kernels.op.aggregate.AggregatePlan;
import dev.sparkwebgpu.kernels.op.aggregate.AggregateProgram;
import dev.sparkwebgpu.kernels.op.aggregate.Partitioner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.apache.arrow.memory.BufferAllocator;

/** The device's work on the states of one aggregation. Its methods may throw {@link DeviceFailure}. */
public final class StateMerger implements AutoCloseable {
    private final GpuDevice device;
    private final BufferAllocator allocator;
    private final Timings timings;
    private final List<ColumnType> types;
    private final int keys;
    private final BatchBuilder builder;
    private final DeviceRunner merger;
    private final Map<Integer, DeviceRunner> partitioners = new HashMap<>();

    public StateMerger(GpuDevice device, AggregatePlan plan, BufferAllocator allocator, Timings timings) {
        this.device = device;
        this.allocator = allocator;
        this.timings = timings;
        AggregateProgram program = AggregateProgram.overStates(plan);
        types = program.outputTypes();
        keys = plan.keys().size();
        builder = new BatchBuilder(types, allocator);
        merger = new DeviceRunner(device, program, allocator, timings);
    }

    PackedStates pack(HostBatch states) {
        return PackedStates.of(states, types.size());
    }

    HostBatch unpack(PackedStates states) {
        return PackedStates.unpack(List.of(states), builder);
    }

    /** About what some states take on the device, with the hash table that groups them. */
    long deviceBytes(PackedStates states) {
        return states.bytes() + (long) states.rows() * (Long.BYTES + Integer.BYTES * keys);
    }

    /** Merges some batches, into one if they fit one window. */
    List<PackedStates> merge(List<PackedStates> batches) {
        List<PackedStates> merged = new ArrayList<>();
        run(merger, batches, output -> merged.add(pack(output)));
        return merged;
    }

    /** Splits a batch by its keys, and hands over each piece with the number of its part. */
    void split(PackedStates states, int round, ObjIntConsumer<PackedStates> parts) {
        DeviceRunner partitioner = partitioners.computeIfAbsent(
                round, key -> new DeviceRunner(device, new Partitioner(types, keys, round), allocator, timings));
        run(
                partitioner,
                List.of(states),
                output -> parts.accept(
                        pack(output),
                        output.vectors().get(types.size()).getDataBuffer().getInt(0)));
    }

    private void run(DeviceRunner runner, List<PackedStates> batches, Consumer<HostBatch> reader) {
        List<HostBatch> outputs;
        try (HostBatch input = PackedStates.unpack(batches, builder)) {
            outputs = runner.runWhole(input);
        }
        try {
            outputs.forEach(reader);
        } finally {
            outputs.forEach(HostBatch::close);
        }
    }

    @Override
    public void close() {
        builder.close();
        merger.close();
        partitioners.values().forEach(DeviceRunner::close);
    }
}
