package dev.sparkwebgpu.bridge.aggregate;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.PackedRows;
import dev.sparkwebgpu.bridge.spill.KeySplitter;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Input;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.aggregate.AggregateProgram;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import org.apache.arrow.memory.BufferAllocator;

/** Merges and splits the states of one aggregation on the device. The methods may throw {@link DeviceFailure}. */
public final class StateMerger implements AutoCloseable {

    private final List<ColumnType> types;
    private final int keys;
    private final BufferAllocator allocator;
    private final BatchBuilder builder;
    private final DeviceRunner merger;
    private final KeySplitter splitter;

    /** {@code program} merges states, whose first {@code keys} columns are their keys. */
    public StateMerger(
            AggregateProgram program,
            int keys,
            Function<DeviceProgram, DeviceRunner> runnerOf,
            BufferAllocator allocator) {
        types = program.outputTypes();
        this.keys = keys;
        this.allocator = allocator;
        builder = new BatchBuilder(types, allocator);
        merger = runnerOf.apply(program);
        splitter = new KeySplitter(
                types,
                Input.columns(types.subList(0, keys), 0, Position.ROW).stream()
                        .map(Expr.class::cast)
                        .toList(),
                runnerOf);
    }

    HostBatch unpack(PackedBatch states) {
        return PackedBatch.unpack(List.of(states), builder);
    }

    /** The approximate bytes that the states take on the device, including the hash table that groups them. */
    long deviceBytes(PackedBatch states) {
        return states.unpackedBytes() + tableBytes(states.rows());
    }

    long deviceBytes(HostBatch states) {
        return deviceBytes(states.load().bytes(), states.rows());
    }

    long deviceBytes(long bytes, int rows) {
        return bytes + tableBytes(rows);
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

    void split(Batch states, int round, ObjIntConsumer<PackedBatch> parts) {
        splitter.split(states, round, parts);
    }

    @Override
    public void close() {
        builder.close();
        merger.close();
        splitter.close();
    }
}
