package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.op.cells.MergeSort;
import dev.sparkwebgpu.kernels.op.sort.SortPlan;
import dev.sparkwebgpu.runtime.node.SortRowsExec;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** Translates the chain of a stage that ends in a {@link SortRowsExec}. */
public final class SortTranslator {
    private SortTranslator() {}

    /** Says why the device cannot order rows by these keys. */
    public static Optional<String> obstacle(Seq<SortOrder> order) {
        return order.size() > MergeSort.MOST_KEYS
                ? Optional.of("it has more than " + MergeSort.MOST_KEYS + " keys")
                : Blockers.all(Scala.list(order).stream().map(key -> HostEvaluation.keyObstacle(key.child())));
    }

    /**
     * The plan gives the child's columns, and then the keys that are computed, from the last to the first. So the number
     * of a row's partition is the last column.
     */
    public static SortPlan translate(List<SparkPlan> bottomUp, StageTranslator stage) {
        SortRowsExec sort = (SortRowsExec) bottomUp.get(bottomUp.size() - 1);
        List<NamedExpression> columns = new ArrayList<>(Scala.list(sort.output()));
        List<SortPlan.Key> keys = new ArrayList<>();
        for (SortOrder key : Scala.list(sort.order().reverse())) {
            int column = key.child() instanceof Attribute attribute
                    ? columns.stream().map(NamedExpression::exprId).toList().indexOf(attribute.exprId())
                    : columns.size();
            if (column == columns.size()) {
                columns.add(Chains.alias(key.child(), "key", NamedExpression.newExprId()));
            }
            keys.add(0, new SortPlan.Key(column, !key.isAscending(), key.nullOrdering() instanceof NullsFirst$));
        }
        List<SparkPlan> operators = new ArrayList<>(bottomUp);
        operators.set(operators.size() - 1, new ProjectExec(Scala.seq(columns), Chains.below(sort)));
        return new SortPlan(StageTranslator.asInput(stage.translate(operators)), keys, sort.limit());
    }

    public static Seq<SortOrder> ascending(List<? extends Expression> keys) {
        return Scala.seq(keys.stream()
                .map(key -> new SortOrder(key, Ascending$.MODULE$, NullsFirst$.MODULE$, Scala.seq(List.of())))
                .toList());
    }
}
