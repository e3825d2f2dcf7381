package dev.sparkwebgpu.runtime.window;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.SideBySide;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.op.window.WindowPass;
import dev.sparkwebgpu.kernels.op.window.WindowPlan;
import dev.sparkwebgpu.runtime.env.HostMemory;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** Runs the passes of a {@link WindowPlan} on chunks of sorted rows. The methods may throw {@link DeviceFailure}. */
public final class ChunkRunner implements AutoCloseable {
    private final WindowPlan plan;
    private final Function<WindowPass, DeviceRunner> maker;
    private final Map<WindowPass, DeviceRunner> runners = new EnumMap<>(WindowPass.class);
    private final BatchBuilder range = new BatchBuilder(List.of(Primitive.INT), HostMemory.allocator());
    private final BatchBuilder carries;

    /** Takes ownership of the runners that {@code maker} returns. */
    public ChunkRunner(WindowPlan plan, Function<WindowPass, DeviceRunner> maker) {
        this.plan = plan;
        this.maker = maker;
        carries = new BatchBuilder(plan.carryTypes(), HostMemory.allocator());
    }

    WindowPlan plan() {
        return plan;
    }

    /** Computes the output for a range of rows that contains only whole partitions. The caller closes the batches. */
    public List<HostBatch> output(HostBatch rows, int first, int end) {
        return run(WindowPass.OUTPUT, rows, first, end, null, null);
    }

    /**
     * Computes the carry at one row: the ranks and partial aggregates that the neighbouring chunk needs. Returns null
     * if the plan does not need this pass.
     */
    @Nullable
    PackedBatch carry(WindowPass pass, HostBatch rows, int row, @Nullable PackedBatch soFar) {
        if (!plan.needs(pass)) {
            return null;
        }
        boolean forward = pass == WindowPass.CARRY_FORWARD;
        try (HostBatch carry = run(pass, rows, row, row + 1, forward ? soFar : null, forward ? null : soFar)
                .get(0)) {
            return PackedBatch.of(carry);
        }
    }

    List<HostBatch> run(
            WindowPass pass,
            HostBatch rows,
            int first,
            int end,
            @Nullable PackedBatch before,
            @Nullable PackedBatch after) {
        DeviceRunner runner = runner(pass);
        try (Chunk chunk = chunk(rows, first, end, before, after)) {
            return runner.runWhole(chunk);
        }
    }

    DeviceRunner runner(WindowPass pass) {
        return runners.computeIfAbsent(pass, maker);
    }

    /** Hands {@code reader} the output for a batch that contains only whole partitions. */
    void output(Batch rows, DeviceRunner.OutputReader reader) {
        try (Chunk chunk = chunk(rows, 0, rows.rows(), null, null)) {
            runner(WindowPass.OUTPUT).runWhole(chunk, reader);
        }
    }

    private Chunk chunk(Batch rows, int first, int end, @Nullable PackedBatch before, @Nullable PackedBatch after) {
        TaskContext.get().killTaskIfInterrupted();
        try (HostBatch wanted = rangeBatch(first, end, rows.rows() - 1)) {
            HostBatch carried = carryBatch(before, after);
            return new Chunk(rows, wanted.slice(0, wanted.rows(), HostMemory.allocator()), carried);
        }
    }

    /** A pass's input. Closing it leaves the rows open. */
    private record Chunk(Batch sorted, HostBatch wanted, HostBatch carried) implements Batch {
        @Override
        public int rows() {
            return sorted.rows();
        }

        @Override
        public Load load() {
            return new SideBySide(new SideBySide(sorted.load(), wanted.load()), carried.load());
        }

        @Override
        public void close() {
            wanted.close();
            carried.close();
        }
    }

    private HostBatch rangeBatch(int... values) {
        range.start();
        for (int value : values) {
            Platform.putInt(null, range.column(0).addValues(1), value);
        }
        return range.build(values.length);
    }

    private HostBatch carryBatch(@Nullable PackedBatch before, @Nullable PackedBatch after) {
        carries.start();
        add(before);
        add(after);
        return carries.build(2);
    }

    private void add(@Nullable PackedBatch carry) {
        if (carry != null) {
            carry.appendTo(carries);
        } else {
            IntStream.range(0, plan.carryTypes().size())
                    .forEach(column -> carries.column(column).addNull());
        }
    }

    @Override
    public void close() {
        runners.values().forEach(DeviceRunner::close);
        range.close();
        carries.close();
    }
}
