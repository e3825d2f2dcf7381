package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.place.Reliance.Order;
import dev.sparkwebgpu.planner.translate.HostEvaluation;
import dev.sparkwebgpu.planner.translate.PossibleErrors;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import dev.sparkwebgpu.planner.translate.Translator;
import dev.sparkwebgpu.planner.translate.WindowChain;
import dev.sparkwebgpu.runtime.parquet.IcebergTable;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.TableJoin;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.CollectMetricsExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SortPrefixUtils;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.REPARTITION_BY_COL$;
import org.apache.spark.sql.execution.exchange.REPARTITION_BY_NUM$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.window.Partial$;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Gives each operator the {@link Reliance} on its output, and finds those that the GPU would run in an order or in
 * partitions that something above them can tell from Spark's. The marks are tags, because under adaptive execution only
 * the early rule sees above a shuffle.
 */
final class OrderSensitiveOperators {
    private static final TreeNodeTag<Reliance> RELIANCE = new TreeNodeTag<>("webgpu.reliance");
    static final String POSITIONS_USED =
            "a sample, a function such as rand, a cache or an RDD depends on its partitions and their order";

    private OrderSensitiveOperators() {}

    static void mark(SparkPlan plan) {
        Reliance known = plan instanceof Exchange ? relianceOn(plan) : Reliance.RESULT;
        // A query may have been planned for EXPLAIN before it is run for an RDD.
        boolean isNewlyPinned = !known.partitions() && RowPositions.outliveQuery();
        mark(plan, isNewlyPinned ? known.exact() : known);
        markTwins(plan);
    }

    private static void mark(SparkPlan operator, Reliance reliance) {
        operator.setTagValue(RELIANCE, reliance);
        SampledUnions.markBeneath(operator);
        MergedSketches.markBeneath(operator);
        if (operator instanceof FilterExec filter
                && filter.child() instanceof BatchScanExec scan
                && (!filter.condition().deterministic() || Translator.mayFail(filter.condition()))) {
            IcebergTable.markNeedsSkipping(scan);
        }
        // The reader of an RDD or of whole partitions may stop anywhere.
        HostEvaluation.markStopsEarly(operator, reliance.stopsEarly() || reliance.has(Order.EXACT));
        if (!FuseStages.isFinished(operator)) {
            List<SparkPlan> children = Scala.list(operator.children());
            for (int index = 0; index < children.size(); index++) {
                mark(children.get(index), below(operator, index, reliance));
            }
        }
    }

    /** Adaptive execution runs one of several equal exchanges for all of them, so each must serve the strictest. */
    private static void markTwins(SparkPlan plan) {
        List<SparkPlan> pinned = exchangesOf(plan)
                .filter(exchange -> relianceOn(exchange).partitions())
                .toList();
        if (pinned.isEmpty()) {
            return;
        }
        Stream<SparkPlan> ofSubqueries = Scala.list(plan.subqueriesAll()).stream()
                .flatMap(subquery -> Scala.list(subquery.children()).stream())
                .flatMap(child -> child instanceof AdaptiveSparkPlanExec adaptive
                        ? exchangesOf(adaptive.initialPlan())
                        : Stream.empty());
        for (SparkPlan exchange : Stream.concat(exchangesOf(plan), ofSubqueries).toList()) {
            if (pinned.stream()
                    .anyMatch(other -> !relianceOn(other).equals(relianceOn(exchange)) && other.sameResult(exchange))) {
                mark(exchange, relianceOn(exchange).exact().underJoin());
            }
        }
    }

    private static Stream<SparkPlan> exchangesOf(SparkPlan plan) {
        return Scala.list(plan.map(node -> node)).stream().filter(Exchange.class::isInstance);
    }

    static Reliance relianceOn(SparkPlan operator) {
        return Scala.optional(operator.getTagValue(RELIANCE)).orElse(Reliance.RESULT);
    }

    /** The reliance on one child of an operator. */
    private static Reliance below(SparkPlan operator, int child, Reliance above) {
        if (RowPositions.areUsedBy(operator)) {
            return above.exact().stoppingEarly(above.stopsEarly());
        }
        if (operator instanceof ShuffleExchangeExec exchange) {
            return belowShuffle(exchange, above);
        }
        if (operator instanceof BaseJoinExec join) {
            return above.underJoin().stoppingEarly(above.stopsEarly() || ShuffledJoins.mayLeaveUnread(join, child));
        }
        if (operator instanceof BaseAggregateExec aggregate) {
            Reliance input = above.onlyFrom(Order.DECIDES)
                    .stoppingEarly(above.stopsEarly() && operator instanceof SortAggregateExec);
            return RowPositions.decideAggregate(operator, aggregate.groupingExpressions())
                    ? input.atLeast(Order.DECIDES)
                    : input;
        }
        if (operator instanceof TakeOrderedAndProjectExec top
                && !SortOrder.orderingSatisfies(top.child().outputOrdering(), top.sortOrder())) {
            return above.has(Order.EXACT) ? above.stoppingEarly(false) : above.hidden();
        }
        if (operator instanceof LimitExec || operator instanceof TakeOrderedAndProjectExec) {
            return above.atLeast(Order.DECIDES).stoppingEarly(true);
        }
        if (operator instanceof SortExec) {
            return above.onlyFrom(Order.DECIDES).stoppingEarly(false);
        }
        if (operator instanceof BroadcastExchangeExec) {
            return above.stoppingEarly(false);
        }
        if (operator instanceof WindowGroupLimitExec limit && limit.mode() instanceof Partial$) {
            return above;
        }
        // A window, or a user's function of each group, can tell the order of rows that tie.
        return operator instanceof CollectMetricsExec
                        || operator.requiredChildOrdering().apply(child).nonEmpty()
                ? above.atLeast(Order.DECIDES)
                : above;
    }

    /** Blocks arrive in no fixed order, so a shuffle hides the order of its input from all but the strictest. */
    private static Reliance belowShuffle(ShuffleExchangeExec exchange, Reliance above) {
        Reliance exact = above.exact();
        if (exchange.outputPartitioning() instanceof RoundRobinPartitioning turns && turns.numPartitions() > 1) {
            if (!exchange.conf().sortBeforeRepartition()) {
                return exact;
            }
            return above.partitions() ? exact.withOrder(Order.NONE) : above.hidden();
        }
        return above.has(Order.EXACT) || shuffleDiffers(exchange, above) ? exact : above.hidden();
    }

    /** Our blocks have other sizes than Spark's, and our range shuffle orders each block. */
    private static boolean shuffleDiffers(ShuffleExchangeExec exchange, Reliance reliance) {
        SQLConf conf = exchange.conf();
        ShuffleOrigin origin = exchange.shuffleOrigin();
        boolean isResized = exchange.outputPartitioning().numPartitions() > 1
                && !(origin instanceof REPARTITION_BY_NUM$)
                && (conf.coalesceShufflePartitionsEnabled()
                        || !(origin instanceof ENSURE_REQUIREMENTS$ || origin instanceof REPARTITION_BY_COL$));
        return reliance.partitions()
                && (exchange.outputPartitioning() instanceof RangePartitioning
                        || (conf.adaptiveExecutionEnabled() && (isResized || reliance.feedsJoin())));
    }

    /** Says why an operator must stay with Spark for the sake of those above it. */
    static Optional<String> reason(SparkPlan operator) {
        return SampledUnions.reason(operator)
                .or(() -> MergedSketches.reason(operator))
                .or(() -> reasonByReliance(operator));
    }

    private static Optional<String> reasonByReliance(SparkPlan operator) {
        Reliance reliance = relianceOn(operator);
        if (operator instanceof ShuffleExchangeExec exchange
                ? shuffleDiffers(exchange, reliance)
                : reliance.has(Order.EXACT) && orderDiffers(operator)) {
            return Optional.of(POSITIONS_USED);
        }
        if (reliance.has(Order.DECIDES)
                && operator instanceof SortExec sort
                && movesTies(sort)
                && !operator.exists(ShuffledJoins::readsShuffle)) {
            return Optional.of("a value depends on the order that Spark's own sort gives to ties");
        }
        if (ShuffledJoins.isCandidate(operator)) {
            return ShuffledJoins.obstacle((BaseJoinExec) operator, reliance);
        }
        if (!reliance.stopsEarly() || operator instanceof SortExec) {
            return Optional.empty();
        }
        if (operator instanceof SortAggregateExec aggregate
                && aggregate.groupingExpressions().nonEmpty()
                && PossibleErrors.afterFirstRow(operator)) {
            return Optional.of("it can fail, and Spark may stop before its last group");
        }
        return (StageTranslator.isCandidate(operator) || WindowChain.isCandidate(operator))
                        && countsItsRows(Chains.below(operator))
                ? Optional.of(
                        "a stage reads ahead of a limit, which observe or a nondeterministic UDF beneath it would notice")
                : Optional.empty();
    }

    /** Whether the GPU's order can differ from Spark's where nothing but {@link Order#EXACT} can tell. */
    private static boolean orderDiffers(SparkPlan operator) {
        return (operator instanceof SortExec sort && movesTies(sort))
                || (operator instanceof BaseAggregateExec aggregate
                        && aggregate.groupingExpressions().nonEmpty())
                || operator instanceof TakeOrderedAndProjectExec
                // Spark seeds a sample over the union that takes its place in another way.
                || TableJoin.of(operator)
                        .filter(TableJoin::keepsRowsOfBroadcast)
                        .isPresent()
                || ShuffledJoins.isCandidate(operator);
    }

    /** Spark's radix sort, which takes a single short key, moves a row to the end for each null that it meets. */
    private static boolean movesTies(SortExec sort) {
        SortOrder key = sort.sortOrder().head();
        return sort.sortOrder().size() == 1 && key.child().nullable() && SortPrefixUtils.canSortFullyWithPrefix(key);
    }

    private static boolean countsItsRows(SparkPlan operator) {
        return relianceOn(operator).stopsEarly()
                && (operator instanceof CollectMetricsExec
                        || operator.expressions()
                                .exists(tree -> tree.exists(
                                        part -> part instanceof UserDefinedExpression && !part.deterministic()))
                        || operator.children().exists(OrderSensitiveOperators::countsItsRows));
    }
}
