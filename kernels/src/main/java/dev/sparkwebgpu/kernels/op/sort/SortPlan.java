package dev.sparkwebgpu.kernels.op.sort;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.expr.Input;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import java.io.Serializable;
import java.util.List;

/**
 * A select whose output is sorted, as plain data.
 *
 * @param limit the most rows that a slice gives
 */
public record SortPlan(SelectPlan rows, List<Key> keys, int limit) implements Serializable {
    public static final int NO_LIMIT = Integer.MAX_VALUE;

    /** One of the select's scalar columns. */
    public record Key(int column, boolean descending, boolean nullsFirst) implements Serializable {}

    public List<ColumnType> types() {
        return rows.outputs().stream().map(Output::type).toList();
    }

    /** The plan that sorts this plan's output again. */
    public SortPlan overItsOutput() {
        return new SortPlan(
                new SelectPlan(types(), List.of(), Output.allOf(Input.columns(types(), 0, Position.ROW))), keys, limit);
    }
}
