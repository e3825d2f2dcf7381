package dev.sparkwebgpu.kernels.op.sort;

import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Input;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.cells.Cells;
import dev.sparkwebgpu.kernels.op.cells.MergeSort;
import dev.sparkwebgpu.kernels.op.cells.RadixSort;
import dev.sparkwebgpu.kernels.op.cells.RowSlice;
import dev.sparkwebgpu.kernels.op.cells.SlicedProgram;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Turns a batch into sorted runs. Rows that tie keep their order. */
public final class SortProgram extends SlicedProgram {
    private final ToIntFunction<RowSlice> sorter;
    private final int limit;

    public SortProgram(SortPlan plan) {
        this(plan.rows(), plan.limit(), slice -> MergeSort.record(slice, keysOf(plan, slice), plan.limit()));
    }

    public static List<MergeSort.Key> keysOf(SortPlan plan, RowSlice slice) {
        return plan.keys().stream()
                .map(key -> new MergeSort.Key(
                        Cells.Column.of(slice.batch(), plan.types(), key.column()), key.descending(), key.nullsFirst()))
                .toList();
    }

    private SortProgram(SelectPlan rows, int limit, ToIntFunction<RowSlice> sorter) {
        super(
                rows,
                MergeSort.SCRATCH_BYTES_PER_ROW,
                gathering(rows.outputs().stream().map(Output::type).toList()));
        this.sorter = sorter;
        this.limit = limit;
    }

    /** Orders rows by their last column, an int that is never null and is below {@code parts}. */
    public static SortProgram byPart(SelectPlan rows, int parts) {
        return new SortProgram(rows, SortPlan.NO_LIMIT, slice -> {
            List<ColumnLayout> columns = slice.batch().columns();
            return RadixSort.record(
                    slice, (int) (columns.get(columns.size() - 1).values() / Integer.BYTES), parts);
        });
    }

    /** The select that reorders rows. An extra input column says which row to read at each position. */
    public static SelectPlan gathering(List<ColumnType> types) {
        Expr place = (Expr) Input.column(Primitive.INT, ColumnType.flatCount(types));
        return new SelectPlan(
                Stream.concat(types.stream(), Stream.of(Primitive.INT)).toList(),
                List.of(),
                Output.allOf(Input.columns(types, 0, place)));
    }

    @Override
    protected Results between(RowSlice slice, Arena behindRows) {
        return inOrder(slice, sorter.applyAsInt(slice), Math.min(slice.rows(), limit));
    }

    /**
     * The input of {@link #gathering} for the first {@code rows} of an order. The order must be the last allocation in
     * scratch.
     */
    public static Results inOrder(RowSlice slice, int order, int rows) {
        return new Results(
                rows,
                order,
                moved -> Stream.concat(
                                slice.batch().columns().stream(),
                                Stream.of(new ColumnLayout(slice.rows(), 0, moved.applyAsLong(order), 0, 0)))
                        .toList());
    }
}
