package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.planner.place.Reasons;
import dev.sparkwebgpu.planner.translate.HostEvaluation;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import dev.sparkwebgpu.runtime.replay.ReplayCause;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.Tuple2;

/**
 * What a query gave, and where it ran.
 *
 * @param rows as text that shows every bit but a NaN's payload; empty after an error
 * @param error its condition, or its class if it has none
 */
public record Result(
        List<Row> collected, List<String> rows, Optional<String> error, String message, List<SparkPlan> nodes) {
    static Result of(Supplier<Dataset<Row>> query) {
        Dataset<Row> dataset = null;
        try {
            dataset = query.get();
            List<Row> rows = dataset.collectAsList();
            return new Result(
                    rows,
                    rows.stream().map(Result::text).toList(),
                    Optional.empty(),
                    "",
                    nodesOf(dataset.queryExecution()));
        } catch (Exception failure) {
            Throwable cause = ExceptionUtils.getThrowableList(failure).stream()
                    .filter(link -> link instanceof SparkThrowable thrown && thrown.getCondition() != null)
                    // Spark wraps the first error in this one if two stages happen to fail at once.
                    .filter(link ->
                            !((SparkThrowable) link).getCondition().equals("STAGE_MATERIALIZATION_MULTIPLE_FAILURES"))
                    .findFirst()
                    .orElse(ExceptionUtils.getRootCause(failure));
            String condition = cause instanceof SparkThrowable thrown ? thrown.getCondition() : null;
            return new Result(
                    List.of(),
                    List.of(),
                    Optional.of(condition != null ? condition : cause.getClass().getName()),
                    ExceptionUtils.getStackTrace(cause),
                    nodesIfPlanned(dataset));
        }
    }

    private static List<SparkPlan> nodesIfPlanned(Dataset<Row> dataset) {
        try {
            return dataset == null ? List.of() : nodesOf(dataset.queryExecution());
        } catch (Exception failedInPlanning) {
            return List.of();
        }
    }

    static Result ofPlan(QueryExecution query) {
        return new Result(List.of(), List.of(), Optional.empty(), "", nodesOf(query));
    }

    private static List<SparkPlan> nodesOf(QueryExecution query) {
        List<SparkPlan> nodes = new ArrayList<>(List.of(query.executedPlan()));
        for (int index = 0; index < nodes.size(); index++) {
            SparkPlan node = nodes.get(index);
            nodes.addAll(Scala.list(node.children()));
            nodes.addAll(Scala.list(node.subqueries()));
            if (node instanceof AdaptiveSparkPlanExec adaptive) {
                nodes.add(adaptive.executedPlan());
            } else if (node instanceof QueryStageExec stage) {
                nodes.add(stage.plan());
            }
        }
        return nodes;
    }

    static String text(Object value) {
        if (value instanceof Row row) {
            return IntStream.range(0, row.size())
                    .mapToObj(at -> text(row.get(at)))
                    .collect(Collectors.joining(", ", "(", ")"));
        }
        if (value instanceof scala.collection.Iterable<?> items) {
            return Scala.list(items).stream().map(Result::text).collect(Collectors.joining(", ", "[", "]"));
        }
        if (value instanceof Tuple2<?, ?> entry) {
            return text(entry._1()) + " -> " + text(entry._2());
        }
        if (value instanceof byte[] bytes) {
            return "x" + HexFormat.of().formatHex(bytes);
        }
        return value instanceof String string ? "'" + string + "'" : String.valueOf(value);
    }

    public long gpuBatches() {
        return total("gpuBatches");
    }

    public long replayedBatches() {
        return total("replayedBatches");
    }

    List<ReplayCause> replayCauses() {
        return Stream.of(ReplayCause.values())
                .filter(cause -> total(cause.metricName()) > 0)
                .toList();
    }

    public long hostExpressionRows() {
        return total("hostExpressionRows");
    }

    public long total(String metric) {
        return nodes.stream()
                .flatMap(node -> Scala.optional(node.metrics().get(metric)).stream())
                .distinct()
                .mapToLong(SQLMetric::value)
                .sum();
    }

    public <T> List<T> nodes(Class<T> type) {
        return nodes.stream().filter(type::isInstance).map(type::cast).toList();
    }

    public List<WebGpuStageExec> stages() {
        return nodes(WebGpuStageExec.class);
    }

    /** Why operators that compute something were left to Spark. */
    public List<String> reasons() {
        return nodes.stream().flatMap(node -> Reasons.forUser(node).stream()).toList();
    }

    /** Whether a reason holds only because the running version of Spark has a fault that kernels do not copy. */
    static boolean isOfThisVersion(String reason) {
        return reason.contains("this version of Spark");
    }

    /** Why the stages have the CPU evaluate expressions for every row that needs them. */
    List<String> hostReasons() {
        return stages().stream()
                .flatMap(stage -> stage.operators().bottomUp().stream())
                .flatMap(operator -> HostEvaluation.describe(operator).stream())
                .toList();
    }

    public String plan() {
        return nodes.isEmpty() ? "no plan" : nodes.get(0).treeString() + reasons();
    }

    /** Asserts that the GPU gave the answer, and that no filter, projection or fan-out was left to Spark. */
    public Result assertAllOnGpu() {
        assertEquals(List.of(), reasons(), this::plan);
        return assertOnGpu();
    }

    /** Asserts that the GPU answered every row of its stages. */
    public Result assertOnGpu() {
        return assertOnGpuBut(0);
    }

    /** Asserts that the GPU answered every batch of its stages, with the CPU evaluating expressions for this many rows. */
    public Result assertOnGpuBut(long hostRows) {
        assertEquals(Optional.empty(), error, message);
        assertEquals(0, replayedBatches(), () -> "Batches were replayed for " + replayCauses() + ":\n" + plan());
        assertEquals(hostRows, hostExpressionRows(), () -> "Rows for the CPU:\n" + plan());
        assertTrue(gpuBatches() > 0, () -> "No batch ran on the GPU:\n" + plan());
        return this;
    }
}
