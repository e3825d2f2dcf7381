package dev.sparkwebgpu.runtime.join;

import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.op.join.IndexPlan;
import dev.sparkwebgpu.runtime.replay.LazilyDeserialized;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** What an executor needs to make one join's table. */
public sealed interface TableSource extends Serializable {
    List<DataType> types();

    IndexPlan index();

    /**
     * A broadcast, which replays share.
     *
     * @param relation a {@link PackedBroadcast}, or Spark's own of a {@code HashedRelation}, or for a join without keys an array of rows
     * @param testsPairs whether the join has a condition and no keys
     * @param ranges what prepares the rows of such a join for a search, if its condition allows one
     * @param keyColumns the table's last columns, which the host computes from a row of the broadcast
     */
    record Shared(
            List<DataType> types,
            IndexPlan index,
            Broadcast<?> relation,
            LazilyDeserialized<List<Expression>> keyColumns,
            boolean testsPairs,
            @Nullable RangeTable ranges)
            implements TableSource {
        /** The most rows with which the condition is tested for one streamed row, if there is no search. */
        int mostTested() {
            return testsPairs ? ((InternalRow[]) relation.value()).length : 0;
        }
    }

    /** A partition of a second input. The keys are over all the columns of each side, and a Cartesian product has none. */
    record Shuffled(List<DataType> types, IndexPlan index, List<Expr> keys, List<Expr> streamedKeys)
            implements TableSource {}
}
