package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.runtime.replay.ReplayInputExec;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.TableJoin;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * The Spark operators that a stage replaces. They say what the stage computes, and compute it when the device cannot.
 * Catalyst's rules do not look inside a record, so they leave these operators alone.
 *
 * @param top the last operator of a chain over a {@link ReplayInputExec}, with another for each join's build side. A
 *     window is always the first. An aggregate or a sort is always the last, and an aggregate stands without the sort
 *     that it may need
 */
public record FusedOperators(SparkPlan top) implements Serializable {
    public static FusedOperators of(List<SparkPlan> bottomUp) {
        SparkPlan plan = ReplayInputExec.of(Chains.below(bottomUp.get(0)).output());
        for (SparkPlan operator : bottomUp) {
            plan = Chains.over(
                    Chains.mapBuildSide(operator, side -> ReplayInputExec.ofTable(side.output(), null)), plan);
        }
        return new FusedOperators(plan);
    }

    /** The build sides of the joins among these operators. They follow the streamed input as a stage's children. */
    static List<SparkPlan> buildSides(List<SparkPlan> bottomUp) {
        return joinsAmong(bottomUp).stream().map(TableJoin::table).toList();
    }

    private static List<TableJoin> joinsAmong(List<SparkPlan> operators) {
        return operators.stream()
                .flatMap(operator -> TableJoin.of(operator).stream())
                .toList();
    }

    public List<TableJoin> joins() {
        return joinsAmong(bottomUp());
    }

    public List<SparkPlan> bottomUp() {
        List<SparkPlan> operators = new ArrayList<>();
        for (SparkPlan plan = top; !plan.children().isEmpty(); plan = Chains.below(plan)) {
            operators.add(0, plan);
        }
        return operators;
    }

    /** The operators over a stage's children, from the bottom up. */
    public List<SparkPlan> bottomUpOver(List<SparkPlan> children) {
        Iterator<SparkPlan> remaining = children.iterator();
        SparkPlan plan = remaining.next();
        List<SparkPlan> operators = new ArrayList<>();
        for (SparkPlan operator : bottomUp()) {
            plan = Chains.over(Chains.mapBuildSide(operator, side -> remaining.next()), plan);
            operators.add(plan);
        }
        return operators;
    }

    /** The plan that Spark would have run over a stage's children. */
    public SparkPlan over(List<SparkPlan> children) {
        List<SparkPlan> operators = bottomUpOver(children);
        return Chains.withSorts(operators.get(operators.size() - 1));
    }

    /** Returns these operators with each broadcast join reading the value that the stage's child broadcast. */
    FusedOperators withBroadcasts(List<SparkPlan> children) {
        List<SparkPlan> leaves = new ArrayList<>(List.of(Chains.below(bottomUp().get(0))));
        for (TableJoin join : joins()) {
            leaves.add(
                    join.isBroadcast()
                            ? ReplayInputExec.ofTable(
                                    join.table().output(), WebGpuBroadcastExec.forStage(children.get(leaves.size())))
                            : join.table());
        }
        List<SparkPlan> operators = bottomUpOver(leaves);
        return new FusedOperators(operators.get(operators.size() - 1));
    }

    boolean startsWithShuffledJoin() {
        return TableJoin.readsPartitions(bottomUp().get(0));
    }

    List<Expression> subqueries() {
        Map<ExprId, Expression> found = new LinkedHashMap<>();
        mapSubqueries(subquery -> {
            found.putIfAbsent(subquery.exprId(), subquery);
            return subquery;
        });
        return List.copyOf(found.values());
    }

    /** Puts back the {@link #subqueries} after Spark's rules have rewritten them. */
    FusedOperators withSubqueries(List<Expression> rewritten) {
        Map<ExprId, ScalarSubquery> byId = new HashMap<>();
        rewritten.stream().map(ScalarSubquery.class::cast).forEach(subquery -> byId.put(subquery.exprId(), subquery));
        return byId.isEmpty() ? this : mapSubqueries(subquery -> byId.getOrDefault(subquery.exprId(), subquery));
    }

    private FusedOperators mapSubqueries(UnaryOperator<ScalarSubquery> rule) {
        return new FusedOperators((SparkPlan) top.transformAllExpressions(Scala.everywhere(
                expression -> expression instanceof ScalarSubquery subquery ? rule.apply(subquery) : expression)));
    }

    void runSubqueries() {
        top.prepare();
        bottomUp().forEach(SparkPlan::waitForSubqueries);
    }
}
