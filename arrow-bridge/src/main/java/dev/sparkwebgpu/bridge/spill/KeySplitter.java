package dev.sparkwebgpu.bridge.spill;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.BatchPartitioner;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.sort.Parts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;

/** Splits batches on the device by a hash of their keys, into {@link Parts#COUNT} parts. */
public final class KeySplitter implements AutoCloseable {
    private final int columns;
    private final IntFunction<DeviceRunner> maker;
    private final Map<Integer, DeviceRunner> runners = new HashMap<>();

    public KeySplitter(List<ColumnType> types, List<Expr> keys, Function<DeviceProgram, DeviceRunner> runnerOf) {
        columns = types.size();
        maker = round -> runnerOf.apply(Parts.splitting(types, keys, round));
    }

    /**
     * Passes each piece to {@code parts} with the number of its part, or passes none and throws {@link DeviceFailure}.
     * Each round divides the keys differently.
     */
    public void split(Batch batch, int round, ObjIntConsumer<PackedBatch> parts) {
        runners.computeIfAbsent(round, maker::apply)
                .runWhole(
                        batch,
                        sorted -> BatchPartitioner.sorted(
                                sorted.firstColumns(columns), BatchPartitioner.lastColumn(sorted), parts));
    }

    @Override
    public void close() {
        runners.values().forEach(DeviceRunner::close);
    }
}
