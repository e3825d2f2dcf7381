package dev.sparkwebgpu.kernels.op.window;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Window functions over sorted rows, and the filters and projections after them, as plain data.
 *
 * <p>A program reads a chunk: the rows' columns, a column of three ints, and two rows of {@link #carryTypes}. The ints
 * are the start and the end of the rows whose output is wanted, and the chunk's last row.
 *
 * <p>The two rows are carries. A carry summarises the ranks and partial aggregates of a partition's rows before the
 * chunk, or after it, and includes the chunk's first or last row. It is all nulls if the partition ends within the
 * chunk.
 */
public final class WindowPlan implements Serializable {
    private static final long serialVersionUID = 1L;

    final SelectPlan operands;
    /** For each kind of segment that is needed, the numbers of the operands that are its keys. */
    final Map<Bound.Edge, List<Integer>> keys;

    final List<RangeEnd> ranges;
    final List<Fold> folds;
    final List<Origin> origins;
    final SelectPlan output;
    final SelectPlan carry;
    private final boolean ranks;
    private final int reach;

    WindowPlan(
            SelectPlan operands,
            Map<Bound.Edge, List<Integer>> keys,
            List<RangeEnd> ranges,
            List<Fold> folds,
            List<Origin> origins,
            SelectPlan output,
            SelectPlan carry,
            boolean ranks,
            int reach) {
        this.operands = operands;
        this.keys = keys;
        this.ranges = ranges;
        this.folds = folds;
        this.origins = origins;
        this.output = output;
        this.carry = carry;
        this.ranks = ranks;
        this.reach = reach;
    }

    public List<ColumnType> carryTypes() {
        return carry.outputs().stream().map(Output::type).toList();
    }

    /** How many rows of the same partition a chunk must hold on each side of the wanted rows, and of all that a {@link Bound.Range} reaches. */
    public int reach() {
        return reach;
    }

    /** Whether the chunks of a partition need what a pass gives. */
    public boolean needs(WindowPass pass) {
        return switch (pass) {
            case OUTPUT -> true;
            case CARRY_FORWARD ->
                ranks || folds.stream().anyMatch(fold -> fold.frame().lower() instanceof Bound.Edge);
            case CARRY_BACK -> folds.stream().anyMatch(fold -> fold.frame().upper() instanceof Bound.Edge);
        };
    }

    /** Says why this plan is too large, if it is. */
    public Optional<String> excess() {
        return operands.excess().or(output::excess);
    }
}
