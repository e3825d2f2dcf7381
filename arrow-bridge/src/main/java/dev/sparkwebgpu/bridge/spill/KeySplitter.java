package dev.sparkwebgpu.bridge.spill;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.BatchPartitioner;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.PartsDownload;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.sort.Parts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;

/** Splits batches on the device by a hash of their keys, into {@link Parts#COUNT} parts. */
public final class KeySplitter implements AutoCloseable {
    private record Piece(PackedBatch rows, int part) {}

    private final List<ColumnType> types;
    private final IntFunction<DeviceRunner> maker;
    private final Map<Integer, DeviceRunner> runners = new HashMap<>();

    public KeySplitter(List<ColumnType> types, List<Expr> keys, Function<DeviceProgram, DeviceRunner> runnerOf) {
        this.types = types;
        maker = round -> runnerOf.apply(Parts.splitting(types, keys, round));
    }

    /**
     * Passes each piece to {@code parts} with the number of its part, or passes none and throws {@link DeviceFailure}.
     * Each round divides the keys differently.
     */
    public void split(Batch batch, int round, ObjIntConsumer<PackedBatch> parts) {
        DeviceRunner runner = runners.computeIfAbsent(round, maker::apply);
        for (List<Piece> ofSlice : runner.readWhole(batch, (execution, sorted) -> read(runner, execution, sorted))) {
            ofSlice.forEach(piece -> parts.accept(piece.rows, piece.part));
        }
    }

    private List<Piece> read(DeviceRunner runner, DeviceProgram.Execution execution, DeviceBatch sorted) {
        List<Piece> pieces = new ArrayList<>();
        ObjIntConsumer<PackedBatch> add = (rows, part) -> pieces.add(new Piece(rows, part));
        if (!PartsDownload.tryRead(execution, sorted, types, Parts.COUNT, null, add)) {
            try (HostBatch rows = runner.download(execution, sorted)) {
                BatchPartitioner.sorted(rows.firstColumns(types.size()), BatchPartitioner.lastColumn(rows), add);
            }
        }
        return pieces;
    }

    @Override
    public void close() {
        runners.values().forEach(DeviceRunner::close);
    }
}
