package dev.sparkwebgpu.kernels.op.window;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Grid;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.cells.Cells;
import dev.sparkwebgpu.kernels.op.cells.RowSlice;
import dev.sparkwebgpu.kernels.op.cells.Segments;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * One pass of a {@link WindowPlan} over a chunk. A select writes keys and operands, fixed kernels find segments and fold
 * frames, and a second select reads the chunk and all of that. Positions count the second select's rows.
 */
public final class WindowProgram implements DeviceProgram {
    private static final long SMALLEST_WORKSPACE = 4 << 20;

    private final WindowPlan plan;
    private final WindowPass pass;
    private final SelectProgram first;
    private final SelectProgram second;
    private final long bytesPerRow;
    private final long copiesOfText;

    public WindowProgram(WindowPlan plan, WindowPass pass) {
        this.plan = plan;
        this.pass = pass;
        first = SelectProgram.of(plan.operands);
        second = SelectProgram.of(pass == WindowPass.OUTPUT ? plan.output : plan.carry);
        // The spare word covers prefix sums and alignment.
        bytesPerRow = first.bytesPerRow()
                + (long) plan.keys.size() * Segments.SCRATCH_BYTES_PER_ROW
                + (long) plan.ranges.size() * RangeEnd.SCRATCH_BYTES_PER_ROW
                + (1L + plan.folds.stream().mapToInt(Fold::resultWords).sum()) * Integer.BYTES
                + plan.folds.stream()
                        .mapToInt(FoldTree::scratchBytesPerRow)
                        .max()
                        .orElse(0);
        copiesOfText = 1
                + plan.operands.outputs().stream()
                        .mapToLong(operand -> operand.value().pieces())
                        .sum();
    }

    @Override
    public List<ColumnType> outputTypes() {
        return second.outputTypes();
    }

    @Override
    public List<KernelSource> kernels() {
        return Stream.concat(first.kernels().stream(), second.kernels().stream())
                .toList();
    }

    /** The rows that a chunk should have at most. Twice as many still fit, with twice {@link #mostBytes}. */
    public int mostRows(GpuDevice device) {
        return (int)
                Math.max(1, Math.min(halfBuffer(device) / 4 / bytesPerRow, Grid.mostInvocations(device.limits()) / 4));
    }

    public long mostBytes(GpuDevice device) {
        return halfBuffer(device) / 4 / copiesOfText;
    }

    /** Whether a chunk of this size is likely to fit. */
    public boolean fits(GpuDevice device, long bytes, int rows) {
        return bytes * copiesOfText + rows * bytesPerRow <= DeviceProgram.largestBuffer(device)
                && bytes <= halfBuffer(device)
                && rows <= Grid.mostInvocations(device.limits()) / 2;
    }

    private static long halfBuffer(GpuDevice device) {
        return Long.highestOneBit(DeviceProgram.largestBuffer(device) / 2);
    }

    /** The constants of each select, scratch for all steps, the second select's input, and its output. */
    @Override
    public List<Long> workspace(GpuDevice device, long inputBytes, int inputRows) {
        long wanted = Math.max(inputBytes * copiesOfText + inputRows * bytesPerRow, SMALLEST_WORKSPACE);
        // Three of the largest buffers leave room in the budget only for an input of half that size.
        long most = fits(device, inputBytes, inputRows) ? DeviceProgram.largestBuffer(device) : halfBuffer(device);
        long size = Math.min(Sizes.nextPowerOfTwo(wanted), most);
        return List.of(first.constantBytes(), second.constantBytes(), size, size, size);
    }

    @Override
    public boolean run(Execution execution, DeviceBatch input, long skippedRows, Receiver receiver) {
        List<GpuBuffer> buffers = execution.workspace();
        GpuBuffer scratch = buffers.get(2);
        GpuBuffer between = buffers.get(3);
        DeviceBatch operands = operands(execution.with(List.of(buffers.get(0), scratch, between)), input);
        DeviceBatch all = withResults(RowSlice.of(execution, operands, scratch), input, between);
        return second.run(execution.with(List.of(buffers.get(1), scratch, buffers.get(4))), all, skippedRows, receiver);
    }

    private DeviceBatch operands(Execution execution, DeviceBatch input) {
        List<DeviceBatch> written = new ArrayList<>();
        first.run(execution, input, 0, (batch, end, isLast) -> !written.add(batch));
        if (written.get(0).rows() < input.rows()) {
            throw new DoesNotFitException(
                    "A window's operands",
                    "its buffer's rows",
                    input.rows(),
                    written.get(0).rows());
        }
        return written.get(0);
    }

    /** The operands, with the chunk and the results copied in behind them. */
    private DeviceBatch withResults(RowSlice slice, DeviceBatch input, GpuBuffer target) {
        IntFunction<Cells.Column> operand = column -> Cells.Column.of(slice.batch(), first.outputTypes(), column);
        Map<Bound.Edge, Segments> found = new EnumMap<>(Bound.Edge.class);
        plan.keys.forEach((edge, keys) -> found.put(
                edge,
                Segments.record(
                        slice,
                        Segments.AS_THEY_LIE,
                        keys.stream().map(operand::apply).toList())));
        Function<Bound.Edge, Segments> segments = edge -> requireNonNull(found.get(edge));
        List<Expr> written = plan.operands.outputs().stream().map(Output::value).toList();
        Map<RangeEnd, Integer> places = new HashMap<>();
        plan.ranges.forEach(end -> places.put(
                end,
                end.record(
                        slice, value -> operand.apply(written.indexOf(value)), segments.apply(Bound.Edge.PARTITION))));
        FoldTree tree = new FoldTree(slice, operand, segments, places);
        List<Integer> folded = new ArrayList<>();
        plan.folds.forEach(fold -> folded.add(tree.record(fold, pass.instead(fold.frame()))));

        Arena all = new Arena("A window's rows with their results", target);
        all.allocate(slice.batch().buffer().size() / Integer.BYTES);
        long chunkAt = (long) all.append(slice.commands(), input.buffer()) * Integer.BYTES;
        long resultsAt = (long) all.append(slice.commands(), slice.scratch().since(0)) * Integer.BYTES;
        slice.commands().copy(slice.scratch().buffer().slice(0, Integer.BYTES), target);

        List<ColumnLayout> columns = new ArrayList<>();
        input.columns().stream()
                .limit(ColumnType.flatCount(plan.output.inputs()) - plan.origins.size())
                .forEach(column -> columns.add(column.movedBy(chunkAt)));
        for (Origin origin : plan.origins) {
            if (origin instanceof Origin.Given given) {
                columns.add(input.columns().get(given.column()).movedBy(chunkAt));
            } else if (origin instanceof Origin.Operand own) {
                columns.add(slice.batch().columns().get(own.column()));
            } else {
                long address = origin instanceof Origin.Places end
                        ? requireNonNull(places.get(end.of()))
                        : addressOf(origin, segments, folded, slice.rows());
                columns.add(new ColumnLayout(slice.rows(), 0, resultsAt + address * Integer.BYTES, 0, 0));
            }
        }
        return new DeviceBatch(all.since(0), slice.rows(), columns);
    }

    private long addressOf(Origin result, Function<Bound.Edge, Segments> segments, List<Integer> folded, long rows) {
        if (result instanceof Origin.Folded part) {
            return folded.get(part.fold()) + rows * plan.folds.get(part.fold()).wordsBefore(part.column());
        }
        return result instanceof Origin.Numbers numbers
                ? segments.apply(numbers.of()).numbers()
                : segments.apply(((Origin.Starts) result).of()).starts();
    }
}
