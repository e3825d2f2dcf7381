package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.op.cells.HashedRows;
import dev.sparkwebgpu.kernels.op.select.Step;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * A fused run of filters, projections and fan-outs that ends in an aggregation, as plain data.
 *
 * <p>Its output rows are called states. Each has the keys, then Spark's buffer, then the extra columns that an exact merge needs.
 *
 * @param notesFirstRows whether one more column has the number of each group's first row within its slice
 */
public record AggregatePlan(
        List<ColumnType> inputs, List<Step> steps, List<Expr> keys, List<Aggregate> aggregates, boolean notesFirstRows)
        implements Serializable {
    /** Says why this plan is too large, if it is. */
    public Optional<String> excess() {
        if (keys.size() > HashedRows.MOST_KEYS) {
            return Optional.of("it has more than " + HashedRows.MOST_KEYS + " keys");
        }
        return new StateColumns(this, false).rows().excess();
    }

    /** Whether a key's states may be output as several Spark buffers, and merged later, without changing the result. */
    public boolean mergesExactlyAsBuffers() {
        return aggregates.stream()
                .flatMap(aggregate -> aggregate.states().stream())
                .allMatch(state -> state.combine() instanceof Combine.Pick
                        || (state.isHeldInBuffer()
                                && !(state.combine() instanceof Combine.Sum sum && sum.bound() != null)));
    }
}
