package dev.sparkwebgpu.kernels.verify;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Lease;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.kernels.op.select.Step;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One round of checks: a device, and the rows that it is given. */
record Trial(GpuDevice device, List<Sample> rows) {
    // More than any check needs for one row of its input, or of a buffer that it fills.
    private static final int ROW_BYTES = 256;

    /** A result that is not the known one. */
    static final class MismatchException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        MismatchException(String message) {
            super(message);
        }
    }

    /** An answer that may be off by one in its last bit. */
    record Near(double value) {}

    /** Work with a batch on the device. The execution's workspace has the buffers that were asked for. */
    interface Work {
        void run(DeviceProgram.Execution execution, DeviceBatch input);
    }

    long bufferBytes() {
        return Sizes.nextPowerOfTwo((long) ROW_BYTES * Math.max(rows.size(), ROW_BYTES));
    }

    void with(List<JavaColumn> columns, List<Long> workspace, Work work) {
        ByteBuffer bytes = allocate(bufferBytes()).position(DeviceBatch.HEADER_BYTES);
        List<ColumnLayout> layouts =
                columns.stream().map(column -> column.writeTo(bytes)).toList();
        long[] sizes = Stream.concat(Stream.of((long) bytes.flip().limit()), workspace.stream())
                .mapToLong(size -> size)
                .toArray();
        try (Lease lease = device.reserve("A check", sizes);
                Commands commands = device.commands()) {
            commands.write(lease.buffer(0), bytes);
            work.run(
                    new DeviceProgram.Execution(
                            device,
                            commands,
                            IntStream.range(1, sizes.length)
                                    .mapToObj(lease::buffer)
                                    .toList()),
                    new DeviceBatch(lease.buffer(0), columns.get(0).values().size(), layouts));
            commands.await();
        }
    }

    /** The rows that a program gives. */
    List<List<@Nullable Object>> run(DeviceProgram program, List<JavaColumn> columns) {
        List<List<@Nullable Object>> output = new ArrayList<>();
        with(
                columns,
                program.workspace(device, bufferBytes(), rows.size()),
                (execution, input) -> program.run(execution, input, 0, (batch, position, isLast) -> {
                    output.addAll(read(execution.commands(), batch, program.outputTypes()));
                    return true;
                }));
        return output;
    }

    List<List<@Nullable Object>> select(List<Step> steps, Expr... outputs) {
        return run(
                SelectProgram.of(new SelectPlan(Sample.TYPES, steps, Output.allOf(List.of(outputs)))),
                Sample.columns(rows));
    }

    static List<List<@Nullable Object>> read(Commands commands, DeviceBatch batch, List<ColumnType> types) {
        ByteBuffer bytes = download(commands, batch.buffer());
        FlaggedException.throwIfAny(bytes.getInt(0));
        return IntStream.range(0, batch.rows())
                .mapToObj(row -> IntStream.range(0, types.size())
                        .<@Nullable Object>mapToObj(column -> JavaColumn.read(
                                bytes, batch.columns().get(column), (ScalarType) types.get(column), row))
                        .toList())
                .toList();
    }

    static ByteBuffer download(Commands commands, GpuBuffer buffer) {
        ByteBuffer bytes = allocate(buffer.size());
        commands.read(buffer, bytes);
        commands.await();
        return bytes;
    }

    static ByteBuffer allocate(long bytes) {
        return ByteBuffer.allocate((int) bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }

    static void expect(
            Stream<? extends List<? extends @Nullable Object>> answers, List<List<@Nullable Object>> actual) {
        List<? extends List<? extends @Nullable Object>> expected = answers.toList();
        if (expected.size() != actual.size()) {
            throw new MismatchException("it gives %d rows instead of %d".formatted(actual.size(), expected.size()));
        }
        for (int row = 0; row < expected.size(); row++) {
            for (int column = 0; column < expected.get(row).size(); column++) {
                Object known = expected.get(row).get(column);
                Object given = actual.get(row).get(column);
                boolean agrees = (known instanceof Near near && given instanceof Double real)
                        ? Math.abs(near.value() - real) <= Math.ulp(near.value())
                        : Objects.equals(known, given);
                if (!agrees) {
                    throw new MismatchException(
                            "column %d of row %d is %s instead of %s".formatted(column + 1, row + 1, given, known));
                }
            }
        }
    }
}
