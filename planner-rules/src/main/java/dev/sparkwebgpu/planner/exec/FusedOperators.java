package dev.sparkwebgpu.planner.exec;

import dev.sparkwebgpu.planner.Scala;
import dev.sparkwebgpu.planner.translate.Aggregation;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.CollapseCodegenStages;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * The Spark operators that a stage replaces. They say what the stage computes, and compute it when the device cannot.
 * Being a record hides them from Catalyst's rules.
 *
 * @param top the last operator of a chain over a {@link ReplayInputExec}. An aggregate is always the last, and stands
 *     without the sort that it may need
 */
public record FusedOperators(SparkPlan top) implements Serializable {
    public static FusedOperators of(List<SparkPlan> bottomUp) {
        return new FusedOperators(
                chain(new ReplayInputExec(bottomUp.get(0).children().head().output()), bottomUp));
    }

    public List<SparkPlan> bottomUp() {
        List<SparkPlan> operators = new ArrayList<>();
        for (SparkPlan plan = top;
                !plan.children().isEmpty();
                plan = plan.children().head()) {
            operators.add(0, plan);
        }
        return operators;
    }

    /** The plan that Spark would have run over this child. */
    public SparkPlan over(SparkPlan child) {
        SparkPlan plan = chain(child, bottomUp());
        return endsInAggregate() ? Aggregation.withItsSort(plan) : plan;
    }

    boolean endsInAggregate() {
        return Aggregation.isCandidate(top);
    }

    private static SparkPlan chain(SparkPlan bottom, List<SparkPlan> operators) {
        SparkPlan plan = bottom;
        for (SparkPlan operator : operators) {
            plan = operator.withNewChildren(Scala.seq(List.of(plan)));
        }
        return plan;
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

    /** Returns an RDD for {@link ReplayInputExec#replay}. */
    static RDD<InternalRow> prepareReplay(SparkPlan overReplayInput) {
        RDD<InternalRow> rdd = new CollapseCodegenStages(new AtomicInteger())
                .apply(overReplayInput)
                .execute();
        // An RDD serializes only the parents that it has been asked for.
        rdd.partitions();
        return rdd;
    }
}
