package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.cost.Estimates;
import dev.sparkwebgpu.planner.cost.Prices;
import dev.sparkwebgpu.planner.cost.Sources;
import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.planner.translate.HostEvaluation;
import dev.sparkwebgpu.runtime.parquet.ParquetScan;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.slf4j.LoggerFactory;

/**
 * Under {@code placement=explain}, adds up how much of the job's time would have run on the GPU and what blocks the
 * rest, and logs the totals when the application ends. The measured time of each Spark stage is divided among its
 * operators by their prices and the rows that they read.
 */
public final class Forecast extends SparkListener {
    private static final String OUTSIDE_SQL = "work outside SQL's operators";
    private static final int BLOCKERS_SHOWN = 20;
    private static final int MOST_PENDING_STAGES = 10_000;
    private static final Map<SparkContext, Forecast> OF_CONTEXT = new WeakHashMap<>();

    private record Stage(long millis, Set<Long> metrics) {}

    /**
     * The operators between two exchanges: the ids of their metrics, and their prices summed by verdict. A verdict is
     * either {@code DryRun.WOULD_RUN} or the reason that an operator stays on the CPU.
     */
    private record Part(Set<Long> metrics, Map<String, Double> prices) {}

    private final Deque<Stage> pending = new ArrayDeque<>();
    private final Map<String, Double> millis = new HashMap<>();

    private Forecast() {}

    /** Returns the context's forecast. The first call creates it and registers it as a listener. */
    public static synchronized Forecast of(SparkContext context) {
        return OF_CONTEXT.computeIfAbsent(context, unused -> {
            Forecast forecast = new Forecast();
            context.addSparkListener(forecast);
            return forecast;
        });
    }

    @Override
    public synchronized void onStageCompleted(SparkListenerStageCompleted event) {
        StageInfo info = event.stageInfo();
        if (info.taskMetrics() != null) {
            pending.add(new Stage(
                    info.taskMetrics().executorRunTime(),
                    Scala.list(info.accumulables().keys()).stream()
                            .map(Long.class::cast)
                            .collect(Collectors.toSet())));
        }
        if (pending.size() > MOST_PENDING_STAGES) {
            millis.merge(OUTSIDE_SQL, (double) pending.remove().millis(), Double::sum);
        }
    }

    @Override
    public synchronized void onOtherEvent(SparkListenerEvent event) {
        if (event instanceof SparkListenerSQLExecutionEnd end
                && end.qe() != null
                && end.executionFailure().isEmpty()) {
            List<Part> parts = new ArrayList<>();
            addPart(end.qe().executedPlan(), parts, new Estimates(new Sources(), 1));
            pending.removeIf(stage -> chargeStage(stage, parts));
        }
    }

    /**
     * Divides a stage's time among the verdicts of the parts that it ran. Returns false if none of those has a price.
     */
    private boolean chargeStage(Stage stage, List<Part> parts) {
        Map<String, Double> prices = new HashMap<>();
        parts.stream()
                .filter(part -> !Collections.disjoint(part.metrics(), stage.metrics()))
                .forEach(part -> part.prices().forEach((verdict, price) -> prices.merge(verdict, price, Double::sum)));
        double all = sum(prices);
        if (all > 0) {
            prices.forEach((verdict, price) -> millis.merge(verdict, stage.millis() * price / all, Double::sum));
        }
        return all > 0;
    }

    private static void addPart(SparkPlan top, List<Part> parts, Estimates sizes) {
        Part part = new Part(new HashSet<>(), new HashMap<>());
        parts.add(part);
        add(top, Optional.empty(), part, parts, sizes);
    }

    private static void add(
            SparkPlan operator, Optional<String> consumerVerdict, Part part, List<Part> parts, Estimates sizes) {
        Optional<String> own = Reasons.forUser(operator);
        if (!(operator instanceof QueryStageExec
                || operator instanceof AdaptiveSparkPlanExec
                || operator instanceof ReusedExchangeExec)) {
            // Skip an exchange's metrics, because they are also updated by the stage that reads the exchange.
            if (!(operator instanceof Exchange)) {
                Scala.list(operator.metrics().values())
                        .forEach(metric -> part.metrics().add(metric.id()));
            }
            boolean followsConsumer = ParquetScan.decodes(operator)
                    || operator instanceof InMemoryTableScanExec
                    || Reasons.isIdle(operator);
            String verdict = own.or(() -> consumerVerdict.filter(reason -> followsConsumer))
                    .or(() -> OtherOperators.reason(operator))
                    .orElseGet(() -> operator.nodeName().strip() + " is Spark's");
            double price = OperatorRules.sparksPrice(operator, Forecast::outputRows, sizes);
            if (verdict.equals(DryRun.WOULD_RUN)) {
                double kept = Prices.rowsRead(operator, Forecast::outputRows) * Prices.keptByCpu(operator, sizes);
                part.prices().merge(HostEvaluation.describe(operator).orElse("Python runs a UDF"), kept, Double::sum);
                price -= kept;
            }
            part.prices().merge(verdict, price, Double::sum);
        }
        Scala.list(operator.subqueries()).forEach(subquery -> addPart(subquery, parts, sizes));
        if (operator instanceof InMemoryTableScanExec cached) {
            addPart(cached.relation().cachedPlan(), parts, sizes);
        }
        for (SparkPlan child : Reasons.inputsOf(operator)) {
            if (child instanceof Exchange) {
                addPart(child, parts, sizes);
            } else {
                add(child, own.or(() -> consumerVerdict), part, parts, sizes);
            }
        }
    }

    private static double outputRows(SparkPlan operator) {
        return Scala.optional(operator.metrics()
                        .get("numOutputRows")
                        .orElse(() -> operator.metrics().get("recordsRead")))
                .map(metric -> (double) metric.value())
                .orElseGet(() -> Reasons.inputsOf(operator).stream()
                        .mapToDouble(Forecast::outputRows)
                        .sum());
    }

    @Override
    public void onApplicationEnd(SparkListenerApplicationEnd end) {
        // Log a warning, because Spark's shells hide lower levels.
        LoggerFactory.getLogger(Forecast.class).warn("{}", report());
    }

    private synchronized String report() {
        Map<String, Double> shares = new HashMap<>(millis);
        pending.forEach(stage -> shares.merge(OUTSIDE_SQL, (double) stage.millis(), Double::sum));
        double all = Math.max(sum(shares), 1);
        double onGpu = shares.getOrDefault(DryRun.WOULD_RUN, 0.0);
        shares.remove(DryRun.WOULD_RUN);
        return String.format(
                        Locale.ROOT,
                        "spark-webgpu would run %.0f%% of this job on the GPU: %.1f s of its tasks' %.1f s. The rest, most costly first:",
                        100 * onGpu / all,
                        onGpu / 1000,
                        all / 1000)
                + shares.entrySet().stream()
                        .filter(blocker -> blocker.getValue() > 0)
                        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                        .limit(BLOCKERS_SHOWN)
                        .map(blocker -> String.format(
                                Locale.ROOT,
                                "%n%5.0f%% %9.1f s  %s",
                                100 * blocker.getValue() / all,
                                blocker.getValue() / 1000,
                                blocker.getKey()))
                        .collect(Collectors.joining());
    }

    private static double sum(Map<String, Double> amounts) {
        return amounts.values().stream().mapToDouble(Double::doubleValue).sum();
    }
}
