package dev.sparkwebgpu.planner.qualify;

import dev.sparkwebgpu.planner.cost.Prices;
import dev.sparkwebgpu.planner.cost.RowWidth;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.spark.sql.execution.SparkPlanInfo;

/**
 * What an operator's text tells of its price and of where it would run.
 *
 * @param price what Spark spends on one row apart from the calls of functions, in nanoseconds
 */
record LoggedOperator(double price, Work work, List<LoggedFunctions.Known> calls, Verdict verdict) {
    private static final int ASSUMED_VALUE_BYTES = 10;
    private static final Pattern PLUMBING = Pattern.compile(
            "AdaptiveSparkPlan|\\w+QueryStage|AQEShuffleRead|CustomShuffleReader|Reused\\w+|Subquery\\w*|WholeStageCodegen.*|InputAdapter"
                    + "|ColumnarToRow|RowToColumnar|Union|Coalesce|\\w+Limit|Execute .*|CommandResult");
    private static final Pattern COLUMNAR_SOURCE = Pattern.compile(
            "(?is)Scan (parquet|In-memory table)\\b.*|InMemoryTableScan|BatchScan .*(ParquetScan|IcebergScan|\\(branch=).*");
    private static final Map<String, Double> PRICES = Map.ofEntries(
            Map.entry("Project", 1.0),
            Map.entry("Filter", 1.0),
            Map.entry("Expand", Prices.FINDING_A_GROUP),
            Map.entry("Generate", Prices.FINDING_A_GROUP),
            Map.entry("HashAggregate", Prices.FINDING_A_GROUP),
            Map.entry("SortAggregate", Prices.FINDING_A_GROUP),
            Map.entry("ObjectHashAggregate", Prices.MERGING_A_GROUP),
            Map.entry("Sort", Prices.SORTING),
            Map.entry("TakeOrderedAndProject", Prices.FINDING_A_GROUP),
            Map.entry("Window", Prices.WINDOW_FUNCTION),
            Map.entry("WindowGroupLimit", Prices.FINDING_A_GROUP),
            Map.entry("BroadcastNestedLoopJoin", Prices.TESTING_A_PAIR),
            Map.entry("CartesianProduct", Prices.TESTING_A_PAIR));

    /**
     * @param text the operator's whole text
     * @param parent the text of the operator above it
     */
    static LoggedOperator of(SparkPlanInfo node, String text, String parent) {
        String name = nameOf(node);
        RowWidth row = widthOf(text);
        if (PRICES.containsKey(name)) {
            return withCalls(PRICES.get(name), text);
        } else if (name.equals("Exchange")) {
            return withCalls(Prices.ofShuffling(row), text);
        } else if (name.matches("(BroadcastHash|ShuffledHash|SortMerge)Join")) {
            return withCalls(Prices.ofJoining(row), text);
        } else if (PLUMBING.matcher(name).matches()) {
            return plain(0, Work.PLAIN, Verdict.RUNS);
        } else if (name.equals("WriteFiles")) {
            return plain(
                    Prices.WRITING.of(widthOf(node.children().head().simpleString())),
                    Work.HOST_BOUND,
                    parent.contains(", Parquet, ")
                            ? Verdict.RUNS
                            : Verdict.blocked("only Parquet is written on the GPU"));
        } else if (isColumnarSource(node)) {
            return plain(Prices.READING_COLUMNS.of(row), Work.PLAIN, Verdict.RUNS);
        } else if (name.matches("(?i)Scan (csv|json)\\b.*")) {
            // Spark still finds the lines, so these scans gain less than functions of text.
            return plain(Prices.READING_TEXT.of(row), Work.PLAIN, Verdict.RUNS);
        }
        double price =
                name.matches("BroadcastExchange|AppendData|Overwrite\\w+") ? Prices.WRITING.of(row) : Prices.UNKNOWN;
        return plain(
                node.children().isEmpty() ? Prices.READING_COLUMNS.of(row) : price,
                Work.PLAIN,
                Verdict.blocked(reasonOf(node)));
    }

    static String nameOf(SparkPlanInfo node) {
        return node.nodeName().replace("(skew=true)", "").strip();
    }

    /** Whether a stage would read this source's columns, if a stage is what follows it. */
    static boolean isColumnarSource(SparkPlanInfo node) {
        return COLUMNAR_SOURCE.matcher(nameOf(node)).matches()
                || COLUMNAR_SOURCE.matcher(node.simpleString()).matches();
    }

    /** Whether it pays for each pair of its children's rows. */
    static boolean pairsRows(SparkPlanInfo node) {
        return nameOf(node).matches("BroadcastNestedLoopJoin|CartesianProduct");
    }

    private static String reasonOf(SparkPlanInfo node) {
        String name = nameOf(node);
        if (name.startsWith("WebGpu")) {
            return "it ran on the GPU already";
        } else if (name.contains("Python") || name.contains("Pandas")) {
            return "Python runs a UDF";
        } else if (name.equals("BroadcastExchange")) {
            return "Spark builds every broadcast";
        } else if (node.children().isEmpty()) {
            return Scala.optional(node.metadata().get("Format"))
                    .map(format -> "reading " + format + " is not supported")
                    .orElse("Spark makes the rows of this source");
        }
        return name.matches("AppendData|Overwrite\\w+|WriteToDataSourceV2")
                ? "a V2 source does its own writing"
                : name + " is not supported";
    }

    private static RowWidth widthOf(String text) {
        int columns = Math.max(PlanText.columnsIn(text), 1);
        return new RowWidth(columns, (double) columns * ASSUMED_VALUE_BYTES);
    }

    private static LoggedOperator plain(double price, Work work, Verdict verdict) {
        return new LoggedOperator(price, work, List.of(), verdict);
    }

    static LoggedOperator withCalls(double price, String text) {
        List<LoggedFunctions.Known> calls = PlanText.callsIn(text).stream()
                .flatMap(call -> LoggedFunctions.of(call).stream())
                .toList();
        List<String> blockers = calls.stream()
                .flatMap(call -> call.blocker().stream())
                .distinct()
                .toList();
        boolean isBlocked = calls.stream().anyMatch(LoggedFunctions.Known::blocksOperator);
        boolean keepsObjects = calls.stream().anyMatch(call -> call.work() == Work.HOST_BOUND);
        return new LoggedOperator(
                price,
                keepsObjects ? Work.HOST_BOUND : Work.PLAIN,
                calls,
                isBlocked ? new Verdict(blockers, List.of()) : new Verdict(List.of(), blockers));
    }
}
