package dev.sparkwebgpu.planner.cost;

import dev.sparkwebgpu.planner.translate.LineScans;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;

/** Estimates how many rows each operator returns, and how wide they are. */
public final class Estimates {
    private static final double GROUPS_PER_ROW = 0.1;
    private static final double ROWS_PER_GENERATOR = 4;

    private final Sources sources;
    private final double filterSelectivity;
    private final IdentityHashMap<SparkPlan, Double> rows = new IdentityHashMap<>();
    private final Map<ExprId, RowWidth> aliasWidths = new HashMap<>();

    /** @param filterSelectivity the share of its input rows that a filter is assumed to keep */
    public Estimates(Sources sources, double filterSelectivity) {
        this.sources = sources;
        this.filterSelectivity = filterSelectivity;
    }

    public double rows(SparkPlan operator) {
        Double known = rows.get(operator);
        if (known == null) {
            known = estimate(
                    operator,
                    Scala.list(operator.children()).stream()
                            .mapToDouble(this::rows)
                            .summaryStatistics());
            rows.put(operator, known);
            Scala.list(operator.expressions()).forEach(this::rememberWidth);
        }
        return known;
    }

    private double estimate(SparkPlan operator, DoubleSummaryStatistics inputs) {
        if (operator instanceof ReusedExchangeExec reused) {
            return rows(reused.child());
        } else if (operator instanceof QueryStageExec stage && !stage.isMaterialized()) {
            return rows(stage.plan());
        } else if (inputs.getCount() == 0) {
            return sources.rows(operator);
        } else if (operator instanceof FilterExec filter && !onlyDropsNulls(filter)) {
            return inputs.getMax() * filterSelectivity;
        } else if (operator instanceof BaseAggregateExec aggregate) {
            boolean reduces = aggregate.requiredChildDistributionExpressions().isEmpty();
            return aggregate.groupingExpressions().isEmpty() ? 1 : inputs.getMax() * (reduces ? GROUPS_PER_ROW : 1);
        } else if (operator instanceof ExpandExec expand) {
            return inputs.getMax() * expand.projections().size();
        } else if (operator instanceof GenerateExec generate
                && LineScans.originalOf(generate).isEmpty()) {
            return inputs.getMax()
                    * Math.max(width((Expression) generate.generator()).values(), ROWS_PER_GENERATOR);
        } else if (operator instanceof TakeOrderedAndProjectExec top) {
            return Math.min(inputs.getMax(), top.limit());
        } else if (operator instanceof LimitExec limit && limit.limit() >= 0) {
            return Math.min(inputs.getMax(), limit.limit());
        }
        return operator instanceof UnionExec ? inputs.getSum() : inputs.getMax();
    }

    private static boolean onlyDropsNulls(FilterExec filter) {
        return filter.splitConjunctivePredicates(filter.condition()).forall(IsNotNull.class::isInstance);
    }

    private void rememberWidth(Expression expression) {
        if (expression instanceof Alias alias && varies(alias)) {
            aliasWidths.put(alias.exprId(), width(alias.child()));
        }
    }

    /** The width of one output row of an operator. */
    public RowWidth width(SparkPlan operator) {
        rows(operator);
        return Scala.list(operator.output()).stream().map(this::width).reduce(RowWidth.NONE, RowWidth::plus);
    }

    /**
     * The width of one value. Text or an array is assumed to be as wide as the widest column that it is computed from.
     */
    RowWidth width(Expression value) {
        RowWidth usual = new RowWidth(1, value.dataType().defaultSize());
        if (!varies(value)) {
            return usual;
        }
        return Scala.list(value.references().toSeq()).stream()
                .flatMap(column ->
                        sources.width(column).or(() -> Optional.ofNullable(aliasWidths.get(column.exprId()))).stream())
                .max(Comparator.comparingDouble(RowWidth::bytes))
                .orElse(usual);
    }

    static boolean varies(Expression value) {
        return !UnsafeRow.isMutable(value.dataType());
    }
}
