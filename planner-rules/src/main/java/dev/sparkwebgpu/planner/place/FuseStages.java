package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.Settings;
import dev.sparkwebgpu.planner.exec.WebGpuStageExec;
import dev.sparkwebgpu.planner.translate.Aggregation;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarToRowTransition;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.TableCacheQueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanLike;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;

/** Replaces chains of operators with stages. */
public final class FuseStages extends Rule<SparkPlan> {
    private static final Pattern ENDLESS_SOURCE = Pattern.compile("Continuous|RealTime");

    private final SparkSession session;
    private final boolean isLast;

    private FuseStages(SparkSession session, boolean isLast) {
        this.session = session;
        this.isLast = isLast;
    }

    /**
     * The rule for a plan that adaptive execution has yet to work on. That knows final aggregates by their class, so
     * this takes only those that feed a shuffle.
     */
    public static FuseStages early(SparkSession session) {
        return new FuseStages(session, false);
    }

    static FuseStages last(SparkSession session) {
        return new FuseStages(session, true);
    }

    @Override
    public SparkPlan apply(SparkPlan plan) {
        // Adaptive execution plans again after it has filled a cache. It then keeps the scan's filter and projection
        // only
        // if it finds them by their link to the logical plan, which a stage would hide.
        if (!isLast
                && plan.exists(
                        node -> node instanceof InMemoryTableScanLike || node instanceof TableCacheQueryStageExec)) {
            return plan;
        }
        boolean hasAggregate = plan.exists(FuseStages::isOpenAggregate);
        // Settings are read only for a plan that could use them, so that SET can always repair a bad one.
        if (!(hasAggregate || plan.exists(FuseStages::isOpen)) || !Settings.isEnabled(conf())) {
            return plan;
        }
        Optional<String> ban =
                plan.exists(node -> ENDLESS_SOURCE.matcher(node.nodeName()).lookingAt())
                        ? Optional.of("a continuous stream cannot wait for a batch to fill")
                        : Optional.empty();
        Placement placement =
                new Placement(Settings.of(conf()), session.sparkContext().isLocal());
        return plan(isLast && hasAggregate ? reopened(plan) : plan, Demand.ALL, ban, placement, false);
    }

    /** Undoes the early rule's decisions, which were made around an aggregate that it could not take. */
    private static SparkPlan reopened(SparkPlan plan) {
        if (plan instanceof ColumnarToRowTransition || plan instanceof WholeStageCodegenExec) {
            return plan;
        }
        Reasons.clear(plan);
        SparkPlan open = plan.mapChildren(FuseStages::reopened);
        return open instanceof WebGpuStageExec stage ? stage.operators().over(stage.child()) : open;
    }

    private static boolean isOpen(SparkPlan operator) {
        return StageTranslator.isCandidate(operator) && Reasons.of(operator).isEmpty();
    }

    private static boolean isOpenAggregate(SparkPlan operator) {
        return Aggregation.isCandidate(operator) && Reasons.of(operator).isEmpty();
    }

    private SparkPlan plan(
            SparkPlan top, Demand demand, Optional<String> ban, Placement placement, boolean feedsShuffle) {
        List<SparkPlan> chain = new ArrayList<>();
        Demand demandBelow = demand;
        SparkPlan below = top;
        // The operators above one that asks for its file are free, and are planned apart.
        while (isOpen(below) && ban.isEmpty() && !asksForItsFile(below)) {
            chain.add(0, below);
            demandBelow = demandBelow.below(below);
            below = below.children().head();
        }
        SparkPlan planned = planOperator(below, demandBelow, ban, placement, feedsShuffle && chain.isEmpty());
        if (isOpen(planned)) {
            chain.add(0, planned);
            planned = planned.children().head();
        }
        return chain.isEmpty() ? planned : new ChainPlanner(placement).plan(chain, planned, demand);
    }

    /** Plans an operator that is not part of a chain. It may leave an open projection on top. */
    private SparkPlan planOperator(
            SparkPlan top, Demand demand, Optional<String> ban, Placement placement, boolean feedsShuffle) {
        Optional<String> banHere = asksForItsFile(top)
                ? Optional.of("input_file_name and its like need rows to be read one at a time")
                : top instanceof Exchange ? Optional.empty() : ban;
        if (isOpenAggregate(top)
                && banHere.isEmpty()
                && (isLast || (feedsShuffle && new Aggregation(top).isPartial()))) {
            return new AggregatePlanner(
                            placement,
                            operator -> isOpen(operator) && !asksForItsFile(operator),
                            (child, onChild) -> plan(child, onChild, banHere, placement, false))
                    .plan(top, demand, !feedsShuffle);
        }
        Demand onChildren = demand.below(top);
        SparkPlan planned = top.mapChildren(
                child -> plan(child, onChildren, banHere, placement, top instanceof ShuffleExchangeLike));
        if (isOpen(planned) || isOpenAggregate(planned)) {
            banHere.ifPresent(reason -> Reasons.set(planned, reason));
        }
        return planned;
    }

    private static boolean asksForItsFile(SparkPlan operator) {
        return operator.expressions()
                .exists(expression -> expression.exists(part -> part instanceof InputFileName
                        || part instanceof InputFileBlockStart
                        || part instanceof InputFileBlockLength));
    }
}
