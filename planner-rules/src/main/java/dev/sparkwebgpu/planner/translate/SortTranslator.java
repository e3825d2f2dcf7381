package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.op.cells.MergeSort;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.sort.SortPlan;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.node.SortRowsExec;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** Translates the chain of a stage that ends in a {@link SortRowsExec}. */
public final class SortTranslator {
    private SortTranslator() {}

    /** Says why the device cannot order rows by these keys. */
    public static Optional<String> obstacle(Seq<SortOrder> order) {
        List<Expression> keys = Scala.list(order).stream().map(SortOrder::child).toList();
        return KeyParts.count(keys) > MergeSort.MOST_KEYS
                ? Optional.of("it has more than " + MergeSort.MOST_KEYS + " keys")
                : Blockers.all(keys.stream().map(HostEvaluation::keyObstacle));
    }

    /**
     * The plan gives the child's columns, and then the parts of keys that are not among them, from the last to the
     * first. So the number of a row's partition is the last column.
     */
    public static SortPlan translate(List<SparkPlan> bottomUp, StageTranslator stage) {
        SortRowsExec sort = (SortRowsExec) bottomUp.get(bottomUp.size() - 1);
        List<SortOrder> lastToFirst = Scala.list(sort.order().reverse());
        ComputedColumns columns = ComputedColumns.ofAll(
                Chains.below(sort), lastToFirst.stream().map(SortOrder::child).toList());
        bottomUp.subList(0, bottomUp.size() - 1).forEach(stage::add);
        stage.add(columns.projection());
        List<Output> outputs = new ArrayList<>(stage.outputsOf(sort));
        List<Integer> ordinals = columns.ordinals();
        List<SortPlan.Key> keys = new ArrayList<>();
        for (int index = 0; index < lastToFirst.size(); index++) {
            SortOrder order = lastToFirst.get(index);
            List<Expr> parts = KeyParts.of(stage.term(columns.values().get(index)));
            boolean isGiven = SparkTypes.scalar(order.dataType()).isPresent()
                    && ordinals.get(index) < sort.output().size();
            for (int part = parts.size() - 1; part >= 0; part--) {
                int column = isGiven ? ordinals.get(index) : outputs.size();
                if (!isGiven) {
                    outputs.add(stage.output(parts.get(part)));
                }
                // NULLS FIRST and NULLS LAST are about the key itself. A null field is always the least.
                boolean nullsFirst = part == 0 ? order.nullOrdering() instanceof NullsFirst$ : order.isAscending();
                keys.add(0, new SortPlan.Key(column, !order.isAscending(), nullsFirst));
            }
        }
        return new SortPlan(
                StageTranslator.asInput(new SelectPlan(stage.inputs(), stage.steps(), outputs)), keys, sort.limit());
    }

    public static Seq<SortOrder> ascending(List<? extends Expression> keys) {
        return Scala.seq(keys.stream()
                .map(key -> new SortOrder(key, Ascending$.MODULE$, NullsFirst$.MODULE$, Scala.seq(List.of())))
                .toList());
    }
}
