package dev.sparkwebgpu.kernels.op.select;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ConstantPool;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A {@link SelectPlan} turned into kernels: one that counts for each run of filters or uneven fan-out, and one that
 * writes the output densely, in order. A wide output is spread over several, which often share one compilation.
 */
public final class SelectProgram implements DeviceProgram {
    private static final int OPERATIONS_PER_KERNEL = 400;
    private static final long SMALLEST_WORKSPACE = 4 << 20;

    private final List<ColumnType> outputTypes;
    private final ConstantPool constants;
    private final List<Level> levels = new ArrayList<>();
    private final Map<Integer, TensorColumn> tensors = new TreeMap<>();
    private final Layer columns;
    private int flatColumns;

    /** Tasks with equal plans share one program. */
    public static SelectProgram of(SelectPlan plan) {
        return RecentPrograms.get(plan);
    }

    SelectProgram(SelectPlan plan) {
        outputTypes = plan.outputs().stream().map(Output::type).toList();
        constants = new ConstantPool(ColumnType.flatCount(plan.inputs()));
        int fanOuts = 0;
        List<Step> pending = new ArrayList<>();
        for (Step step : plan.steps()) {
            if (step instanceof Step.FanOut fanOut) {
                addFanOut(pending, fanOut, fanOuts++);
            } else {
                pending.add(step);
            }
        }
        addFilter(pending);
        Set<Expr> checks = pending.stream().map(Step::expr).collect(Collectors.toCollection(LinkedHashSet::new));
        plan.outputs().forEach(output -> checks.remove(output.value()));
        columns = layer(levels, fanOuts, List.copyOf(checks), plan.outputs());
    }

    private void addFanOut(List<Step> pending, Step.FanOut step, int fanOut) {
        int fixed = Constant.intValue(step.expr()).orElse(0);
        boolean hasOrigins = step.origin() != null;
        if (fixed > 0 && pending.isEmpty() && !hasOrigins) {
            levels.add(new Level(null, fixed, fanOut, false, 0));
        } else {
            levels.add(new Level(PassWriter.counting(constants, levels, pending, step), 0, fanOut, hasOrigins, 0));
            pending.clear();
        }
    }

    /** Takes the steps up to the last filter. The checks after it are left for the pass that writes. */
    private void addFilter(List<Step> pending) {
        int end = pending.size();
        while (end > 0 && pending.get(end - 1) instanceof Step.Check) {
            end--;
        }
        if (end > 0) {
            levels.add(new Level(
                    PassWriter.counting(constants, levels, pending.subList(0, end), null), 0, Level.UNNAMED, false, 0));
            pending.subList(0, end).clear();
        }
    }

    private Layer layer(List<Level> above, int fanOuts, List<Expr> checks, List<Output> outputs) {
        List<OutputColumn> outputColumns = new ArrayList<>();
        outputs.forEach(output -> addOutputColumns(above, fanOuts, output, outputColumns));
        List<Layer.Group> groups = new ArrayList<>();
        for (List<OutputColumn> some : inKernels(outputColumns, OutputColumn::value)) {
            groups.add(new Layer.Group(PassWriter.writing(constants, above, List.of(), some), some));
        }
        for (List<Expr> some : inKernels(checks, check -> check)) {
            groups.add(new Layer.Group(PassWriter.writing(constants, above, some, List.of()), List.of()));
        }
        return new Layer(groups);
    }

    private void addOutputColumns(List<Level> above, int fanOuts, Output output, List<OutputColumn> outputColumns) {
        int column = flatColumns++;
        if (output.type() instanceof ListOf) {
            List<Level> deeper = new ArrayList<>(above);
            List<Expr> inherited = Inherited.by(output.children(), fanOuts);
            deeper.add(Level.ofElements(fanOuts, inherited.size()));
            Layer elements =
                    layer(deeper, fanOuts + 1, List.of(), Inherited.readBy(output.children(), fanOuts, inherited));
            if (output.transposed() != null) {
                tensors.put(flatColumns - 1, TensorColumn.of(constants, above, output, output.transposed()));
            }
            outputColumns.add(new OutputColumn(column, output.type(), output.value(), elements, inherited));
        } else {
            outputColumns.add(new OutputColumn(column, output.type(), output.value(), null, List.of()));
            output.children().forEach(field -> addOutputColumns(above, fanOuts, field, outputColumns));
        }
    }

    private static <T> List<List<T>> inKernels(List<T> items, Function<T, Expr> expr) {
        List<List<T>> kernels = new ArrayList<>();
        long weight = 0;
        for (T item : items) {
            // Storing a column costs about as much as a few operations.
            long added = expr.apply(item).codeSize() + 4L;
            if (kernels.isEmpty() || weight + added > OPERATIONS_PER_KERNEL) {
                kernels.add(new ArrayList<>());
                weight = 0;
            }
            kernels.get(kernels.size() - 1).add(item);
            weight += added;
        }
        return kernels;
    }

    @Override
    public List<ColumnType> outputTypes() {
        return outputTypes;
    }

    @Override
    public List<KernelSource> kernels() {
        Stream<Pass> counters = levels.stream().flatMap(level -> Stream.ofNullable(level.counter()));
        Stream<Pass> measurers = tensors.values().stream().map(TensorColumn::measurer);
        return Stream.of(counters, columns.passes(), measurers)
                .flatMap(passes -> passes.map(Pass::source))
                .toList();
    }

    @Override
    public List<Long> workspace(GpuDevice device, long inputBytes, int inputRows) {
        // An estimate is enough: output that does not fit comes in several batches.
        double copies = levels.stream()
                .mapToDouble(level -> Math.max(level.copies(), 1))
                .reduce(1, (a, b) -> a * b);
        double fixedBytes = (double) inputRows * (columns.bytesPerRow() + 2L * Integer.BYTES * levels.size());
        // A large fan-out gives many batches and not one large batch, because the host must hold each batch too.
        long bounded = Math.min((long) (copies * (inputBytes + fixedBytes)), 2 * inputBytes);
        long wanted = Math.max(bounded, SMALLEST_WORKSPACE);
        long largest = DeviceProgram.largestBuffer(device);
        long size = Math.min(Sizes.nextPowerOfTwo(Math.min(wanted, largest)), largest);
        return List.of(constants.bytes(), size, size);
    }

    @Override
    public boolean run(Execution execution, DeviceBatch input, long skippedRows, Receiver receiver) {
        return run(execution, input, skippedRows, Integer.MAX_VALUE, receiver);
    }

    /** Runs with a bound on the rows of a batch of output. Positions count those rows. */
    public boolean run(Execution execution, DeviceBatch input, long skippedRows, int mostRows, Receiver receiver) {
        SelectBuffers buffers = new SelectBuffers(execution, input, constants);
        BatchWriter writer = new BatchWriter(buffers, columns, tensors, flatColumns);
        return new SelectRun(buffers, levels, writer, skippedRows, mostRows, receiver)
                .descend(List.of(), input.rows(), true);
    }

    /** The size of the first buffer of the workspace. The other two may have any size. */
    public long constantBytes() {
        return constants.bytes();
    }

    /** What a row of output takes of a buffer, without its strings and lists. */
    public long bytesPerRow() {
        return columns.bytesPerRow();
    }

    public static List<KernelSource> commonKernels() {
        return SelectBuffers.commonKernels();
    }
}
