package dev.sparkwebgpu.planner.qualify;

import dev.sparkwebgpu.planner.cost.Prices;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.metric.SQLMetricInfo;

/** A plan that has run, cut into parts at its exchanges. Each part has the prices of its operators for the rows that they read. */
final class PricedPlan {
    private static final String SMALL = "its input is too small to pay for compiling a stage";
    private static final String BENEATH_A_CACHE = "a cached table keeps Spark's order of rows";
    private static final String SHUFFLE_ROWS_WRITTEN = "shuffle records written";
    private static final String SHUFFLE_ROWS_READ = "records read";

    /**
     * @param planned the prices as the planner sees them, which cannot know what a filter or a join keeps
     * @param starting what Spark spends on starting the operators, on each core
     */
    private record Part(Set<Long> metrics, Shares prices, Shares planned, DoubleAdder starting) {}

    /** What an operator's place in the plan tells about it. */
    private record Place(Part part, String parent, List<String> readersBlockers, boolean isCached) {}

    private final List<Part> parts = new ArrayList<>();
    private final IdentityHashMap<SparkPlanInfo, Double> rows = new IdentityHashMap<>();
    private final IdentityHashMap<SparkPlanInfo, Double> unfilteredRows = new IdentityHashMap<>();
    private final RecordedPlan plan;
    private final Map<Long, Double> metrics;

    /** @param metrics the value of each metric, by its id */
    PricedPlan(RecordedPlan plan, Map<Long, Double> metrics, int taskSlots) {
        this.plan = plan;
        this.metrics = metrics;
        add(plan.root(), new Place(newPart(), "", List.of(), false));
        // The planner's own verdicts have weighed the size already.
        if (plan.verdicts().isEmpty()) {
            boolean isSmall =
                    parts.stream().mapToDouble(part -> part.planned().total()).sum() < Prices.LEAST_QUERY * taskSlots;
            parts.stream()
                    .filter(part -> isSmall
                            || part.planned().total() / taskSlots
                                            + part.starting().sum()
                                    < Prices.STAGE)
                    .forEach(part -> part.prices().block(SMALL));
        }
    }

    private Part newPart() {
        Part part = new Part(new HashSet<>(), new Shares(), new Shares(), new DoubleAdder());
        parts.add(part);
        return part;
    }

    /** The prices of the parts that have any of these metrics. */
    Shares pricesOf(Set<Long> updated) {
        Shares prices = new Shares();
        parts.stream()
                .filter(part -> !Collections.disjoint(part.metrics(), updated))
                .forEach(part -> prices.add(part.prices(), 1));
        return prices;
    }

    private void add(SparkPlanInfo node, Place place) {
        String name = LoggedOperator.nameOf(node);
        boolean startsPart = name.matches("(Broadcast|WebGpu)?Exchange|Subquery\\w*");
        Part part = startsPart ? newPart() : place.part();
        for (SQLMetricInfo metric : Scala.list(node.metrics())) {
            // Both sides of a shuffle update its metrics.
            if (!startsPart || metric.name().equals(SHUFFLE_ROWS_WRITTEN)) {
                part.metrics().add(metric.accumulatorId());
            } else if (metric.name().equals(SHUFFLE_ROWS_READ)) {
                place.part().metrics().add(metric.accumulatorId());
            }
        }
        LoggedOperator operator =
                LoggedOperator.of(node, PlanText.uncut(node.simpleString(), plan.description()), place.parent());
        Verdict verdict = plan.verdicts().getOrDefault(node.simpleString(), verdictAt(place, node, operator));
        charge(operator, verdict, rowsRead(node, this::rowsGiven), part.prices());
        charge(operator, verdict, rowsRead(node, this::rowsIfAllAreKept), part.planned());
        part.starting().add(name.matches("Sort|\\w+Aggregate") ? Prices.STARTING_A_BUFFER : 0);
        // A reused exchange lists the plan of the original, which is priced where it ran.
        if (!name.startsWith("Reused")) {
            boolean isSource = LoggedOperator.isColumnarSource(node);
            Place below = new Place(
                    part,
                    node.simpleString(),
                    operator.price() == 0 ? place.readersBlockers() : verdict.blockers(),
                    place.isCached() || (isSource && !name.startsWith("Scan parquet")));
            Scala.list(node.children()).forEach(child -> add(child, below));
        }
    }

    private static Verdict verdictAt(Place place, SparkPlanInfo node, LoggedOperator operator) {
        if (LoggedOperator.isColumnarSource(node)) {
            return new Verdict(place.readersBlockers(), List.of());
        }
        return place.isCached()
                        && LoggedOperator.nameOf(node).matches("Exchange|SortMergeJoin|ShuffledHashJoin|\\w+Aggregate")
                ? Verdict.blocked(BENEATH_A_CACHE)
                : operator.verdict();
    }

    private static void charge(LoggedOperator operator, Verdict verdict, double rows, Shares prices) {
        prices.add(rows * operator.price(), operator.work(), verdict.blockers());
        boolean isNamed = false;
        for (LoggedFunctions.Known call : operator.calls()) {
            List<String> own =
                    call.blocker().isPresent() ? named(call.blocker().get(), verdict.hostBlockers()) : List.of();
            isNamed |= !own.isEmpty();
            prices.add(rows * call.price(), call.work(), verdict.blockers().isEmpty() ? own : verdict.blockers());
        }
        // The planner knows of limits that do not show in a function's name.
        if (!isNamed && !verdict.hostBlockers().isEmpty()) {
            prices.add(rows * Prices.UNKNOWN, Work.PLAIN, verdict.hostBlockers());
        }
    }

    private static List<String> named(String blocker, List<String> hostBlockers) {
        return hostBlockers.contains(blocker) ? List.of(blocker) : hostBlockers;
    }

    private double rowsRead(SparkPlanInfo node, ToDoubleFunction<SparkPlanInfo> rowsOfInput) {
        if (node.children().isEmpty()
                || LoggedOperator.isColumnarSource(node)
                || LoggedOperator.nameOf(node).startsWith("Scan ")) {
            return rowsGiven(node);
        }
        DoubleStream inputs = inputsOf(node).mapToDouble(rowsOfInput);
        return LoggedOperator.pairsRows(node) ? inputs.reduce(1, (left, right) -> left * right) : inputs.sum();
    }

    private static Stream<SparkPlanInfo> inputsOf(SparkPlanInfo node) {
        return Scala.list(node.children()).stream()
                .filter(child -> !child.nodeName().contains("Subquery"));
    }

    private double rowsIfAllAreKept(SparkPlanInfo node) {
        Double known = unfilteredRows.get(node);
        if (known == null) {
            boolean reduces = LoggedOperator.nameOf(node).matches("\\w+Aggregate|\\w+Limit|TakeOrderedAndProject");
            double input = reduces
                    ? 0
                    : inputsOf(node).mapToDouble(this::rowsIfAllAreKept).max().orElse(0);
            known = Math.max(rowsGiven(node), input);
            unfilteredRows.put(node, known);
        }
        return known;
    }

    private double rowsGiven(SparkPlanInfo node) {
        Double known = rows.get(node);
        if (known == null) {
            known = Scala.list(node.metrics()).stream()
                    .filter(metric -> metric.name().equals("number of output rows")
                            || metric.name().equals(SHUFFLE_ROWS_WRITTEN))
                    .flatMap(metric -> Stream.ofNullable(metrics.get(metric.accumulatorId())))
                    .findFirst()
                    .orElseGet(() -> inputsOf(node).mapToDouble(this::rowsGiven).sum());
            rows.put(node, known);
        }
        return known;
    }
}
