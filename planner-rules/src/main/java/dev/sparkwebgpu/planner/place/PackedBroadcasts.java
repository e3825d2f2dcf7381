package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.planner.translate.Translator;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.node.ToRowsExec;
import dev.sparkwebgpu.runtime.node.WebGpuBroadcastExec;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.joins.HashedRelationBroadcastMode;

/** Replaces the broadcasts of our batches, so that they need not become rows. */
final class PackedBroadcasts {
    // Spark compares this with the size of its own relation, which is then never built.
    private static final String SIZE_LIMIT = "spark.sql.maxBroadcastTableSize";

    private PackedBroadcasts() {}

    /** The plan must have its conversions to rows. */
    static SparkPlan replacing(SparkPlan operator) {
        if (operator.getClass() != BroadcastExchangeExec.class
                || !(Chains.below(operator) instanceof ToRowsExec rows)
                || obstacle((BroadcastExchangeExec) operator).isPresent()) {
            return operator;
        }
        SparkPlan ours = new WebGpuBroadcastExec(((BroadcastExchangeExec) operator).mode(), rows.child());
        ours.copyTagsFrom(operator);
        return ours;
    }

    /** Whether an operator is a broadcast that would be replaced if a stage gave its input. */
    static boolean isCandidate(SparkPlan operator) {
        return operator.getClass() == BroadcastExchangeExec.class
                && SparkTypes.areScalars(Chains.typesOf(operator))
                && obstacle((BroadcastExchangeExec) operator).isEmpty();
    }

    /** Whether a join's table comes packed, or will. The operators beneath its broadcast must have been placed. */
    static boolean isPacked(SparkPlan table) {
        return WebGpuBroadcastExec.of(table).isPresent()
                || (isCandidate(table)
                        && OperatorRules.hasRule(Chains.below(table))
                        && Reasons.of(Chains.below(table)).isEmpty());
    }

    /** Says why Spark must build a broadcast, whatever its input. */
    static Optional<String> obstacle(BroadcastExchangeExec exchange) {
        if (!(exchange.mode() instanceof HashedRelationBroadcastMode mode) || mode.isNullAware()) {
            return Optional.of("Spark builds the broadcast of a NOT IN, and of a join without equal keys");
        }
        if (exchange.output().isEmpty() || mode.key().exists(key -> mayFail(key, exchange))) {
            return Optional.of("Spark builds a broadcast whose keys are constant or can fail");
        }
        if (OrderSensitiveOperators.relianceOn(exchange).partitions()) {
            return Optional.of(OrderSensitiveOperators.POSITIONS_USED);
        }
        return Optional.of(SIZE_LIMIT + " is set")
                .filter(reason -> exchange.conf().contains(SIZE_LIMIT));
    }

    /** Spark computes the key of every row of a broadcast, also if no task then reads it. */
    private static boolean mayFail(Expression key, SparkPlan exchange) {
        return key.exists(PlanExpression.class::isInstance)
                || Translator.mayFail(key.transformUp(Scala.everywhere(part -> part instanceof BoundReference column
                        ? exchange.output().apply(column.ordinal())
                        : part)));
    }
}
