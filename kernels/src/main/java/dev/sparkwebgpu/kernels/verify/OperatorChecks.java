package dev.sparkwebgpu.kernels.verify;

import static dev.sparkwebgpu.kernels.column.Primitive.DOUBLE;
import static dev.sparkwebgpu.kernels.column.Primitive.INT;
import static dev.sparkwebgpu.kernels.column.Primitive.LONG;
import static dev.sparkwebgpu.kernels.verify.Sample.ID;
import static dev.sparkwebgpu.kernels.verify.Sample.KEY;
import static dev.sparkwebgpu.kernels.verify.Sample.LARGE;
import static dev.sparkwebgpu.kernels.verify.Sample.SMALL;
import static dev.sparkwebgpu.kernels.verify.Sample.TEXT;
import static dev.sparkwebgpu.kernels.verify.Trial.expect;
import static dev.sparkwebgpu.kernels.verify.Trial.row;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.expr.function.Bitwise;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.op.aggregate.Aggregate;
import dev.sparkwebgpu.kernels.op.aggregate.AggregatePlan;
import dev.sparkwebgpu.kernels.op.aggregate.AggregateProgram;
import dev.sparkwebgpu.kernels.op.aggregate.PickOrder;
import dev.sparkwebgpu.kernels.op.join.IndexPlan;
import dev.sparkwebgpu.kernels.op.join.IndexProgram;
import dev.sparkwebgpu.kernels.op.join.Probe;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.kernels.op.select.Step;
import dev.sparkwebgpu.kernels.op.sort.SortPlan;
import dev.sparkwebgpu.kernels.op.sort.SortProgram;
import dev.sparkwebgpu.kernels.op.transpose.Transposer;
import dev.sparkwebgpu.kernels.op.window.Bound;
import dev.sparkwebgpu.kernels.op.window.FrameBuffers;
import dev.sparkwebgpu.kernels.op.window.Ranking;
import dev.sparkwebgpu.kernels.op.window.WindowColumns;
import dev.sparkwebgpu.kernels.op.window.WindowFrame;
import dev.sparkwebgpu.kernels.op.window.WindowPass;
import dev.sparkwebgpu.kernels.op.window.WindowPlan;
import dev.sparkwebgpu.kernels.op.window.WindowProgram;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks of the kernels that filter, group, sort, join and compute windows. */
final class OperatorChecks {
    private static final Comparator<Sample> BY_KEY =
            Comparator.comparing(in -> Objects.requireNonNullElse(in.key(), -1));

    private OperatorChecks() {}

    static void filtersAndFanOuts(Trial trial) {
        List<Step> steps = List.of(
                new Step.Keep(Indexes.less(SMALL, Indexes.ZERO)),
                new Step.FanOut(Expr.of(Bitwise.AND, INT, ID, Constant.ofInt(3)), null));
        expect(
                trial.rows().stream()
                        .filter(in -> in.small() < 0)
                        .flatMap(in ->
                                IntStream.range(0, in.id() & 3).mapToObj(place -> row(in.key(), in.text(), place))),
                trial.select(steps, KEY, TEXT, Position.of(0)));
    }

    static void aggregates(Trial trial) {
        Expr whole = Expr.of(Conversion.NUMERIC, DOUBLE, SMALL);
        AggregatePlan plan = new AggregatePlan(
                Sample.TYPES,
                List.of(),
                List.of(KEY),
                List.of(
                        Aggregate.count(Constant.TRUE),
                        Aggregate.sum(LONG, LARGE, null),
                        Aggregate.sum(DOUBLE, whole, null),
                        Aggregate.pick(PickOrder.LAST, TEXT)),
                false);
        List<List<@Nullable Object>> groups = trial.run(AggregateProgram.overRows(plan), Sample.columns(trial.rows()));
        groups.sort(Comparator.comparing(group -> (Integer) Objects.requireNonNullElse(group.get(0), -1)));
        expect(
                groupsOf(trial)
                        .map(group -> row(
                                group.get(0).key(),
                                (long) group.size(),
                                group.stream().mapToLong(Sample::large).sum(),
                                (double) group.stream().mapToLong(Sample::small).sum(),
                                group.get(group.size() - 1).text())),
                groups);
    }

    /** The rows of each key, from null upwards. */
    private static Stream<List<Sample>> groupsOf(Trial trial) {
        return trial.rows().stream()
                .collect(Collectors.groupingBy(in -> in, () -> new TreeMap<>(BY_KEY), Collectors.toList()))
                .values()
                .stream();
    }

    static void sorts(Trial trial) {
        SortPlan plan = new SortPlan(
                new SelectPlan(Sample.TYPES, List.of(), Output.allOf(List.of(KEY, TEXT, ID))),
                List.of(new SortPlan.Key(0, true, false), new SortPlan.Key(1, false, true)),
                SortPlan.NO_LIMIT);
        expect(
                trial.rows().stream()
                        .sorted(BY_KEY.reversed()
                                .thenComparing(in -> in.text().getBytes(UTF_8), Arrays::compareUnsigned))
                        .map(in -> row(in.key(), in.text(), in.id())),
                trial.run(new SortProgram(plan), Sample.columns(trial.rows())));
    }

    static void partitions(Trial trial) {
        int parts = 1 << 10;
        Expr part = Expr.of(Bitwise.AND, INT, SMALL, Constant.ofInt(parts - 1));
        expect(
                trial.rows().stream()
                        .sorted(Comparator.comparing(in -> in.small() & (parts - 1)))
                        .map(in -> row(in.id(), in.text())),
                trial.run(
                        SortProgram.byPart(
                                new SelectPlan(Sample.TYPES, List.of(), Output.allOf(List.of(ID, TEXT, part))), parts),
                        Sample.columns(trial.rows())));
    }

    /** Joins each row's id to the rows that have it as their key. */
    static void joins(Trial trial) {
        List<JavaColumn> columns = new ArrayList<>(Sample.columns(trial.rows()));
        List<ColumnType> types = new ArrayList<>(Sample.TYPES);
        IndexPlan index = new IndexPlan(List.of(), Sample.TYPES, List.of(KEY), true);
        columns.add(new JavaColumn(
                INT,
                trial.run(new IndexProgram(index), columns).stream()
                        .map(word -> word.get(0))
                        .toList()));
        types.add(INT);
        Probe probe = new Probe(
                Sample.TYPES.size(), 0, List.of(ID), match -> List.of(KEY.replace(Map.of(Position.ROW, match))));
        SelectPlan join = new SelectPlan(
                types,
                List.of(new Step.FanOut(probe.count(), null)),
                Output.allOf(List.of(ID, probe.row(Indexes.plus(probe.start(), Position.of(0))))));
        expect(
                trial.rows().stream()
                        .filter(in ->
                                in.key() != null && in.key() < trial.rows().size())
                        .sorted(BY_KEY)
                        .map(in -> row(in.key(), in.id())),
                trial.run(SelectProgram.of(join), columns));
    }

    static void windows(Trial trial) {
        WindowColumns window = new WindowColumns(Sample.TYPES, List.of(KEY), List.of(ID));
        FrameBuffers frame = new FrameBuffers(window, new WindowFrame(new Bound.Offset(-2), Bound.Offset.CURRENT_ROW));
        List<Expr> outputs = List.of(
                window.rank(Ranking.RANK),
                frame.of(Aggregate.pick(PickOrder.GREATEST, SMALL)).get(0));
        WindowPlan plan = window.plan(List.of(), Output.allOf(outputs));
        int rows = trial.rows().size();
        List<JavaColumn> chunk = new ArrayList<>(
                Sample.columns(groupsOf(trial).flatMap(List::stream).toList()));
        chunk.add(new JavaColumn(INT, List.of(0, rows, rows - 1)));
        plan.carryTypes().forEach(type -> chunk.add(new JavaColumn((ScalarType) type, row(null, null))));
        expect(
                groupsOf(trial)
                        .flatMap(group -> IntStream.rangeClosed(1, group.size())
                                .mapToObj(end -> row(
                                        end,
                                        group.subList(Math.max(end - 3, 0), end).stream()
                                                .mapToInt(Sample::small)
                                                .max()
                                                .orElseThrow()))),
                trial.run(new WindowProgram(plan, WindowPass.OUTPUT), chunk));
    }

    static void transposition(Trial trial) {
        int height = (int) Math.sqrt(trial.rows().size() / 2.0) + 1;
        int width = trial.rows().size() / height;
        trial.with(
                Sample.columns(trial.rows()), List.of(trial.bufferBytes(), trial.bufferBytes()), (execution, input) -> {
                    List<GpuBuffer> buffers = execution.workspace();
                    execution
                            .commands()
                            .copy(
                                    input.buffer()
                                            .slice(
                                                    input.columns().get(0).values(),
                                                    (long) height * width * Integer.BYTES),
                                    buffers.get(0));
                    Transposer.recordMatrix(
                            trial.device(),
                            execution.commands(),
                            height,
                            width,
                            Integer.SIZE,
                            buffers.get(0),
                            buffers.get(1));
                    IntBuffer cells =
                            Trial.download(execution.commands(), buffers.get(1)).asIntBuffer();
                    expect(
                            IntStream.range(0, height * width)
                                    .mapToObj(cell -> row(cell % height * width + cell / height)),
                            IntStream.range(0, height * width)
                                    .mapToObj(cell -> row(cells.get(cell)))
                                    .toList());
                });
    }
}
