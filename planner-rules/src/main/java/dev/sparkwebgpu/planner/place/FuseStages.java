package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.functions.table.TableCallExec;
import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.planner.operator.WriteRule;
import dev.sparkwebgpu.planner.translate.Aggregation;
import dev.sparkwebgpu.planner.translate.LineScans;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import dev.sparkwebgpu.runtime.env.Devices;
import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.env.Settings;
import dev.sparkwebgpu.runtime.node.WebGpuBroadcastExec;
import dev.sparkwebgpu.runtime.node.WebGpuExchangeExec;
import dev.sparkwebgpu.runtime.node.WebGpuPassExec;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import dev.sparkwebgpu.runtime.node.WebGpuWriteExec;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarToRowTransition;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanLike;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;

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
     * The rule for a plan that adaptive execution has yet to work on. That knows joins, sorts, shuffles and final
     * aggregates by their class, so this takes none of them. It also compares plans, so this splits no operator.
     */
    public static FuseStages early(SparkSession session) {
        return new FuseStages(session, false);
    }

    static FuseStages last(SparkSession session) {
        return new FuseStages(session, true);
    }

    @Override
    public SparkPlan apply(SparkPlan plan) {
        // Settings are read only for a plan that could use them, so that SET can always repair a bad one.
        if (!plan.exists(node -> OperatorRules.hasRule(node)
                        || LineScans.isCandidate(node)
                        || node instanceof WebGpuStageExec
                        || node instanceof BroadcastExchangeExec
                        || node instanceof TableCallExec)
                || !Settings.isSwitchedOn(conf())) {
            return plan;
        }
        Settings settings = Settings.of(conf());
        if (settings.explainsOnly()) {
            OrderSensitiveOperators.mark(plan);
            Forecast.watch(
                    session.sparkContext(),
                    conf().getConfString(Setting.EXPLAIN_OUTPUT.key(), "").strip());
            DryRun.mark(plan, whole -> last(session).place(whole, settings));
            return plan;
        }
        if (!isLast && plan.exists(QueryStageExec.class::isInstance)) {
            return planAgain(plan, settings);
        }
        // Adaptive execution plans again after it has filled a cache. It then keeps the scan's filter and projection
        // only if it finds them by their link to the logical plan, which a stage would hide.
        if (!isLast && plan.exists(InMemoryTableScanLike.class::isInstance)) {
            // Only this rule sees the whole query.
            OrderSensitiveOperators.mark(plan);
            appraise(plan, settings, CostBasedPlacement::mark);
            return plan;
        }
        return place(plan, settings);
    }

    /**
     * Adaptive execution plans the rest of a query after each shuffle or broadcast, while the cores wait. Early stages serve only
     * EXPLAIN, so this leaves just the marks that need the whole query.
     */
    private SparkPlan planAgain(SparkPlan plan, Settings settings) {
        OrderSensitiveOperators.mark(plan);
        SparkPlan open = SmallSorts.withoutShuffles(plan);
        appraise(open, settings, CostBasedPlacement::markIfLarge);
        return open;
    }

    private DeviceEligibility placementBy(Settings settings) {
        return new DeviceEligibility(settings, session.sparkContext().isLocal());
    }

    private SparkPlan place(SparkPlan plan, Settings settings) {
        Optional<String> ban =
                plan.exists(node -> ENDLESS_SOURCE.matcher(node.nodeName()).lookingAt())
                        ? Optional.of("a continuous stream cannot wait for a batch to fill")
                        : Optional.empty();
        DeviceEligibility placement = placementBy(settings);
        SparkPlan open = isLast ? reopened(plan) : plan;
        OrderSensitiveOperators.mark(open);
        open = isLast
                ? LineScanPlanner.offered(JoinFilters.withoutThoseThatShow(
                        EvenWaves.of(open, DeviceEligibility.taskSlots(session.sparkContext()))))
                : SmallSorts.withoutShuffles(open);
        if (!appraise(open, settings, CostBasedPlacement::mark)) {
            return LineScanPlanner.withoutThoseLeft(open);
        }
        Scala.list(open.map(node -> node)).stream()
                .filter(OperatorRules::hasRule)
                .forEach(node -> OrderSensitiveOperators.reason(node).ifPresent(reason -> Reasons.set(node, reason)));
        if (isLast) {
            open = ShuffledJoins.unified(open);
            Scala.list(open.map(node -> node))
                    .forEach(node ->
                            placement.objectionToBroadcast(node).ifPresent(reason -> Reasons.set(node, reason)));
            open = Expansions.of(open);
        }
        SparkPlan planned = plan(open, AlwaysEvaluatedColumns.ALL, ban, placement, false);
        if (!isLast) {
            stagesOf(planned).forEach(WebGpuStageExec::markEarly);
            return planned;
        }
        return LineScanPlanner.withoutThoseLeft(planned)
                .transformUp(Scala.everywhere(node -> Reasons.isIdle(node) ? WebGpuPassExec.replacing(node) : node));
    }

    static List<WebGpuStageExec> stagesOf(SparkPlan plan) {
        return Scala.list(plan.map(node -> node)).stream()
                .filter(WebGpuStageExec.class::isInstance)
                .map(WebGpuStageExec.class::cast)
                .toList();
    }

    /** Marks a plan by its costs, and returns whether there may be a device for it. If not, each operator gets a reason. */
    private boolean appraise(SparkPlan plan, Settings settings, BiConsumer<CostBasedPlacement, SparkPlan> marking) {
        if (settings.placement() == Settings.Placement.ALWAYS) {
            return true;
        }
        Optional<String> obstacle = placementBy(settings).knownAbsence();
        if (obstacle.isEmpty()) {
            try {
                marking.accept(
                        new CostBasedPlacement(
                                DeviceEligibility.taskSlots(session.sparkContext()),
                                placementBy(settings)::device,
                                settings.explainsOnly()),
                        plan);
                return true;
            } catch (RuntimeException failure) {
                // Estimates ask things of other libraries' operators that Spark might never have asked.
                Devices.fallBack(settings, failure);
                obstacle = Optional.of("its cost could not be estimated: " + failure.getMessage());
            }
        }
        CostBasedPlacement.leaveAll(plan, obstacle.get());
        return false;
    }

    /** Whether this is the top of a plan that has been through all rules before. */
    static boolean isFinished(SparkPlan plan) {
        return plan instanceof ColumnarToRowTransition
                || plan instanceof WholeStageCodegenExec
                || plan instanceof WebGpuExchangeExec
                || plan instanceof WebGpuBroadcastExec
                || plan instanceof WebGpuWriteExec
                || (plan instanceof WebGpuStageExec stage
                        && stage.operators().bottomUp().stream().anyMatch(OperatorRules::waitsForAdaptiveExecution));
    }

    /** Undoes the early rule's decisions, which were made around operators that it could not take. */
    private static SparkPlan reopened(SparkPlan plan) {
        if (isFinished(plan)) {
            return plan;
        }
        Reasons.clear(plan);
        SparkPlan open = plan.mapChildren(FuseStages::reopened);
        return open instanceof WebGpuStageExec stage ? stage.operators().over(Scala.list(stage.children())) : open;
    }

    /** Whether this rule may still put an operator into a stage. */
    private boolean isUndecided(SparkPlan operator) {
        return OperatorRules.hasRule(operator)
                && Reasons.of(operator).isEmpty()
                && (isLast || !OperatorRules.waitsForAdaptiveExecution(operator));
    }

    /** Whether an operator is still to be planned as a step of a select program. */
    private boolean isOpen(SparkPlan operator) {
        return StageTranslator.isCandidate(operator) && isUndecided(operator);
    }

    private SparkPlan plan(
            SparkPlan top,
            AlwaysEvaluatedColumns demand,
            Optional<String> ban,
            DeviceEligibility placement,
            boolean feedsShuffle) {
        List<SparkPlan> chain = new ArrayList<>();
        AlwaysEvaluatedColumns demandBelow = demand;
        SparkPlan below = top;
        // The chain stops at an operator that calls input_file_name. The operators above it can still form a stage.
        while (isOpen(below) && ban.isEmpty() && !asksForItsFile(below)) {
            chain.add(
                    0,
                    Chains.mapBuildSide(below, side -> plan(side, AlwaysEvaluatedColumns.ALL, ban, placement, false)));
            demandBelow = demandBelow.below(below);
            below = Chains.below(below);
            if (OperatorRules.beginsStage(chain.get(0))) {
                return new ChainPlanner(placement, isLast)
                        .plan(chain, plan(below, demandBelow, ban, placement, false), demand);
            }
        }
        SparkPlan planned = planOperator(below, demandBelow, ban, placement, feedsShuffle && chain.isEmpty());
        if (isOpen(planned)) {
            chain.add(0, planned);
            planned = Chains.below(planned);
        }
        return chain.isEmpty() ? planned : new ChainPlanner(placement, isLast).plan(chain, planned, demand);
    }

    /** Plans an operator that is not part of a chain. It may leave an open projection on top. */
    private SparkPlan planOperator(
            SparkPlan top,
            AlwaysEvaluatedColumns demand,
            Optional<String> ban,
            DeviceEligibility placement,
            boolean feedsShuffle) {
        if (isFinished(top)) {
            return top;
        }
        Optional<String> banHere = asksForItsFile(top)
                ? Optional.of("input_file_name and its like need rows to be read one at a time")
                : top instanceof Exchange ? Optional.empty() : ban;
        if (Aggregation.isCandidate(top) && isUndecided(top) && banHere.isEmpty() && (isLast || feedsShuffle)) {
            return new AggregatePlanner(
                            placement,
                            isLast,
                            operator -> isOpen(operator) && !asksForItsFile(operator),
                            (child, onChild) -> plan(child, onChild, banHere, placement, false))
                    .plan(top, demand, !feedsShuffle);
        }
        AlwaysEvaluatedColumns onChildren = demand.below(top);

        SparkPlan planned = top.mapChildren(
                child -> plan(child, onChildren, banHere, placement, top instanceof ShuffleExchangeLike));
        if (SortAndShufflePlanner.isNeedlessSort(planned)) {
            return Chains.below(planned);
        }
        if (isLast
                && banHere.isEmpty()
                && (planned instanceof TableCallExec || PackedBroadcasts.isCandidate(planned))
                && placement.decodesFor(planned)) {
            return planned.mapChildren(DecodingStages::over);
        }
        if (banHere.isPresent() && isUndecided(planned)) {
            return Reasons.leave(planned, banHere.get());
        }
        // Chains are planned by the caller, and a join that is still a merge join has stayed with Spark.
        if (isLast && isUndecided(planned) && !isOpen(planned) && !(planned instanceof SortMergeJoinExec)) {
            if (WriteRule.INSTANCE.matches(planned)) {
                return WritePlanner.plan((WriteFilesExec) planned, placement);
            }
            if (SortAndShufflePlanner.isCandidate(planned)) {
                return new SortAndShufflePlanner(placement).plan(planned);
            }
            return OperatorRules.endsStage(planned) && !OperatorRules.beginsStage(planned)
                    ? LastOperatorPlanner.plan(planned, placement)
                    : WindowPlanner.withLimitBeneath(planned, placement)
                            .orElseGet(() -> ChainPlanner.alone(planned, placement));
        }
        return isLast && !(planned instanceof ProjectExec) ? WebGpuPassExec.replacing(planned) : planned;
    }

    private static boolean asksForItsFile(SparkPlan operator) {
        return operator.expressions()
                .exists(expression -> expression.exists(part -> part instanceof InputFileName
                        || part instanceof InputFileBlockStart
                        || part instanceof InputFileBlockLength));
    }
}
