package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.cost.Estimates;
import dev.sparkwebgpu.planner.cost.Prices;
import dev.sparkwebgpu.planner.cost.Sources;
import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.BaseSubqueryExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;

/**
 * Leaves to Spark the operators that would not pay for their transfers, conversions and compiles, by giving each a
 * reason. Compiles are weighed against the whole query. The part of a plan between two exchanges is then weighed by
 * itself, so that equal parts are placed alike and Spark can still reuse them.
 */
final class CostBasedPlacement {
    private static final String HINT = " (" + Setting.PLACEMENT.key() + "=always overrides this)";
    private static final String SMALL =
            "its input is too small, or of unknown size, to pay for compiling a stage" + HINT;
    private static final String SLIGHT = "it is too little work to pay for moving its rows to the GPU and back" + HINT;
    // A stage counts as at least this many tasks, because the driver's time for a stage does not shrink with fewer.
    private static final int FEWEST_TASKS = 4;
    private static final double KEPT_BY_A_STRICT_FILTER = 0.05;
    // Marks the leaves of a large query. Under adaptive execution only the early rule sees the whole query.
    private static final TreeNodeTag<Boolean> OF_LARGE_QUERY = new TreeNodeTag<>("webgpu.ofLargeQuery");
    private static final TreeNodeTag<Boolean> ENDS_LARGE_PART = new TreeNodeTag<>("webgpu.endsLargePart");

    /** The operators between two exchanges, with the top one first. */
    private record Part(List<SparkPlan> operators, double sparksPrice) {}

    private final Sources sources = new Sources();
    private final Estimates allKept = new Estimates(sources, 1);
    private final Estimates fewKept = new Estimates(sources, KEPT_BY_A_STRICT_FILTER);
    private final int taskSlots;
    private final Supplier<DeviceReport> device;
    private final boolean findsEveryObstacle;

    /** @param findsEveryObstacle whether to say that an operator is not supported even if it is too small to matter */
    CostBasedPlacement(int taskSlots, Supplier<DeviceReport> device, boolean findsEveryObstacle) {
        this.device = device;
        this.taskSlots = taskSlots;
        this.findsEveryObstacle = findsEveryObstacle;
    }

    void mark(SparkPlan plan) {
        List<Part> parts = partsOf(plan);
        boolean isLarge = isOfLargeQuery(plan) || payForCompiling(parts);
        if (isLarge) {
            markAsLarge(plan);
        }
        for (Part part : parts) {
            List<SparkPlan> operators = part.operators();
            mark(
                    operators,
                    !isLarge || part.sparksPrice() + priceOfStarting(operators) < Prices.STAGE * tasksOf(operators));
        }
    }

    /** Marks a plan if it is, or belongs to, a query that is large enough to pay for compiling. */
    void markIfLarge(SparkPlan plan) {
        if (isOfLargeQuery(plan) || payForCompiling(partsOf(plan))) {
            markAsLarge(plan);
        }
    }

    private boolean payForCompiling(List<Part> parts) {
        return parts.stream().mapToDouble(Part::sparksPrice).sum() >= Prices.LEAST_QUERY * taskSlots;
    }

    /** Subqueries were weighed by themselves before their query, but under adaptive execution are weighed again. */
    private static void markAsLarge(SparkPlan plan) {
        Scala.list(plan.collectLeaves()).forEach(leaf -> leaf.setTagValue(OF_LARGE_QUERY, true));
        for (SparkPlan subquery : Scala.list(plan.subqueriesAll())) {
            if (subquery instanceof BaseSubqueryExec own && own.child() instanceof AdaptiveSparkPlanExec adaptive) {
                markAsLarge(adaptive.inputPlan());
            }
        }
    }

    /** Whether a stage that only decodes pays beneath an operator. A broadcast may be a tiny part of a large query. */
    static boolean paysForDecoding(SparkPlan operator) {
        return operator instanceof Exchange
                ? operator.getTagValue(ENDS_LARGE_PART).isDefined()
                : isOfLargeQuery(operator);
    }

    private static boolean isOfLargeQuery(SparkPlan operator) {
        return operator.getTagValue(OF_LARGE_QUERY).isDefined()
                || (operator instanceof ReusedExchangeExec reused && isOfLargeQuery(reused.child()))
                || Reasons.inputsOf(operator).stream().anyMatch(CostBasedPlacement::isOfLargeQuery);
    }

    /**
     * How many tasks a part of the plan runs at once. The other cores are idle whether or not the part uses the
     * device.
     */
    private int tasksOf(List<SparkPlan> part) {
        int tasks = FEWEST_TASKS;
        for (SparkPlan operator : part) {
            if (operator instanceof AQEShuffleReadExec read) {
                tasks = Math.max(tasks, read.partitionSpecs().size());
            } else if (operator.children().exists(CostBasedPlacement::givesPartitions)) {
                return taskSlots;
            }
        }
        return Math.min(tasks, taskSlots);
    }

    private static boolean givesPartitions(SparkPlan input) {
        return input instanceof ShuffleExchangeLike
                || (input.children().isEmpty() && !(input instanceof BroadcastQueryStageExec));
    }

    private double priceOfStarting(List<SparkPlan> part) {
        int tasks = tasksOf(part);
        return part.stream()
                .mapToDouble(operator -> Prices.ofStarting(operator, Prices.rowsRead(operator, allKept::rows), tasks))
                .sum();
    }

    private void mark(List<SparkPlan> part, boolean isSmall) {
        List<SparkPlan> candidates =
                part.stream().filter(OperatorRules::hasRule).toList();
        if (isSmall) {
            // Small queries mostly end before anything is translated.
            IdentityHashMap<SparkPlan, String> obstacles =
                    findsEveryObstacle ? Candidate.treeOf(part.get(0)).obstacles() : new IdentityHashMap<>();
            candidates.forEach(operator -> leave(operator, obstacles.getOrDefault(operator, SMALL)));
            return;
        }
        part.get(0).setTagValue(ENDS_LARGE_PART, true);
        Candidate tree = Candidate.treeOf(part.get(0));
        // The device is waited for only if the best one would get some work.
        Set<SparkPlan> payingAtBest = new TransitionOptimizer(allKept, tasksOf(part), Prices.SAVED).cheapest(tree);
        double saved = payingAtBest.isEmpty() ? Prices.SAVED : device.get().saved();
        // Nothing tells how much a filter keeps, so the device must gain either way. The wait for a stage to start is
        // short, and so is risked where a strict filter would leave too little to pay for it.
        Set<SparkPlan> gainful = new TransitionOptimizer(allKept, 0, saved).cheapest(tree);
        gainful.retainAll(new TransitionOptimizer(fewKept, 0, saved).cheapest(tree));
        Set<SparkPlan> paying = saved == Prices.SAVED
                ? payingAtBest
                : new TransitionOptimizer(allKept, tasksOf(part), saved).cheapest(tree);
        IdentityHashMap<SparkPlan, String> obstacles = tree.obstacles();
        for (SparkPlan operator : candidates) {
            if (!gainful.contains(operator) || !paying.contains(operator)) {
                leave(operator, obstacles.getOrDefault(operator, gainful.contains(operator) ? SMALL : SLIGHT));
            }
        }
    }

    /** Cuts a plan into parts at its exchanges. A part is priced and listed after the parts that it reads. */
    private List<Part> partsOf(SparkPlan plan) {
        List<Part> parts = new ArrayList<>();
        addParts(plan, parts);
        return parts;
    }

    private void addParts(SparkPlan top, List<Part> parts) {
        List<SparkPlan> operators = new ArrayList<>();
        collect(top, operators, parts);
        parts.add(new Part(
                operators,
                operators.stream()
                        .mapToDouble(operator -> OperatorRules.sparksPrice(operator, allKept::rows, allKept))
                        .sum()));
    }

    private void collect(SparkPlan operator, List<SparkPlan> part, List<Part> beneath) {
        part.add(operator);
        if (FuseStages.isFinished(operator)) {
            return;
        }
        for (SparkPlan child : Scala.list(operator.children())) {
            if (child instanceof Exchange) {
                addParts(child, beneath);
            } else {
                collect(child, part, beneath);
            }
        }
    }

    static void leaveAll(SparkPlan plan, String reason) {
        Scala.list(plan.map(node -> node)).stream()
                .filter(OperatorRules::hasRule)
                .forEach(operator -> leave(operator, reason));
    }

    private static void leave(SparkPlan operator, String reason) {
        Reasons.set(operator, DeviceEligibility.onlyPicksColumns(operator) ? Reasons.IDLE : reason);
    }
}
