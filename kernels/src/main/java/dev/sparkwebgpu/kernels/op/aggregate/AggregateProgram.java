package dev.sparkwebgpu.kernels.op.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.cells.HashedRows;
import dev.sparkwebgpu.kernels.op.cells.RowSlice;
import dev.sparkwebgpu.kernels.op.cells.SlicedProgram;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Turns a batch into rows of states, laid out as {@link AggregatePlan} says. Each output batch covers one slice of the
 * input, and has each key of that slice once, in order of first appearance.
 */
public final class AggregateProgram extends SlicedProgram {
    // A reader of first rows is apt to end the slice early, so little should be lost with it.
    private static final int TRIAL_ROWS = 4096;

    private int firstSliceRows;
    private final List<Expr> keys;
    private final List<Object> directory;
    private final List<Output> written;
    private final List<Reduction> reductions;
    private final List<SumBound> bounds;

    private AggregateProgram(StateColumns columns, int firstSliceRows) {
        super(columns.rows(), HashedRows.SCRATCH_BYTES_PER_ROW, columns.states());
        this.firstSliceRows = firstSliceRows;
        keys = columns.keys();
        directory = columns.directory();
        written = columns.directory(Output.class);
        reductions = columns.directory(Reduction.class);
        bounds = columns.bounds();
    }

    public static AggregateProgram overRows(AggregatePlan plan) {
        return new AggregateProgram(new StateColumns(plan, false), plan.notesFirstRows() ? TRIAL_ROWS : 0);
    }

    /** The program that merges the plan's states. */
    public static AggregateProgram overStates(AggregatePlan plan) {
        return new AggregateProgram(new StateColumns(plan, true), 0);
    }

    @Override
    protected int firstSliceRows() {
        // Keys that are few at first mostly stay few, so only the first batch has a trial.
        int rows = firstSliceRows;
        firstSliceRows = 0;
        return rows;
    }

    public List<SumBound> bounds() {
        return bounds;
    }

    @Override
    protected Results between(RowSlice slice, Arena behindRows) {
        Map<Output, List<ColumnLayout>> columns = new HashMap<>();
        int number = 0;
        for (Output column : written) {
            columns.put(
                    column,
                    slice.batch()
                            .columns()
                            .subList(number, number + column.type().flatCount()));
            number += column.type().flatCount();
        }
        Grouping grouping = new Grouping(slice, column -> requireNonNull(columns.get(column)));
        int groups = grouping.findGroups(keys);
        int mark = slice.scratch().mark();
        Map<Reduction, Grouping.Place> places = grouping.reduce(reductions, behindRows);
        return new Results(
                groups,
                mark,
                moved -> directory.stream()
                        .flatMap(column -> {
                            if (!(column instanceof Reduction reduction)) {
                                return requireNonNull(columns.get((Output) column)).stream();
                            }
                            Grouping.Place place = requireNonNull(places.get(reduction));
                            return Stream.of(new ColumnLayout(
                                    groups,
                                    moved.applyAsLong(place.validity()),
                                    moved.applyAsLong(place.values()),
                                    0,
                                    0));
                        })
                        .toList());
    }

    public static List<KernelSource> commonKernels() {
        return Stream.concat(Grouping.commonKernels().stream(), Stream.of(LargestValues.KERNEL))
                .toList();
    }
}
