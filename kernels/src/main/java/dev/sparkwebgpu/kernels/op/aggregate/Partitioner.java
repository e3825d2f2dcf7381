package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Input;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Bitwise;
import dev.sparkwebgpu.kernels.expr.function.Comparison;
import dev.sparkwebgpu.kernels.expr.function.Hashing;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.kernels.op.select.Step;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Splits rows by a hash of their first columns. Each batch of output has one more column: the number of its part. */
public final class Partitioner implements DeviceProgram {
    public static final int PARTS = 16;

    // Not Spark's 42: all the keys of a shuffled partition have a part of that hash in common.
    private static final int SEED = 0x51ED270B;

    private final List<SelectProgram> parts;

    /** Rows that one {@code round} keeps together are split anew by the next. */
    public Partitioner(List<ColumnType> types, int keys, int round) {
        List<Expr> columns = IntStream.range(0, types.size())
                .mapToObj(column -> (Expr) Input.column(types.get(column), column))
                .toList();
        List<Expr> hashed = new ArrayList<>(List.of(Constant.ofInt(SEED + round)));
        for (Expr key : columns.subList(0, keys)) {
            // A null leaves the hash as it was, so (null, 1) and (1, null) would never part.
            hashed.addAll(List.of(Terms.isPresent(key), key));
        }
        Expr hash = new Expr(Hashing.MURMUR3, Primitive.INT, ErrorMode.LEGACY, hashed);
        Expr part = Expr.of(Bitwise.AND, Primitive.INT, hash, Constant.ofInt(PARTS - 1));
        parts = IntStream.range(0, PARTS)
                .mapToObj(Constant::ofInt)
                .map(number -> new SelectProgram(new SelectPlan(
                        types,
                        List.of(new Step.Keep(Expr.test(Comparison.EQUAL, part, number))),
                        Stream.concat(columns.stream(), Stream.of(number))
                                .map(column -> Output.of(column, 0))
                                .toList())))
                .toList();
    }

    @Override
    public List<ColumnType> outputTypes() {
        return parts.get(0).outputTypes();
    }

    @Override
    public List<KernelSource> kernels() {
        return parts.get(0).kernels();
    }

    @Override
    public List<Long> workspace(GpuDevice device, long inputBytes, int inputRows) {
        return parts.get(0).workspace(device, inputBytes, inputRows);
    }

    @Override
    public boolean run(Execution execution, DeviceBatch input, long skippedRows, Receiver receiver) {
        AtomicLong position = new AtomicLong();
        for (SelectProgram part : parts) {
            boolean whole = part.run(execution, input, 0, (batch, done) -> {
                long end = position.addAndGet(batch.rows());
                return end <= skippedRows || receiver.accept(batch, end);
            });
            if (!whole) {
                return false;
            }
        }
        return true;
    }
}
