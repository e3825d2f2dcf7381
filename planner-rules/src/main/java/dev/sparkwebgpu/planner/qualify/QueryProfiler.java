package dev.sparkwebgpu.planner.qualify;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLAdaptiveExecutionUpdate;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;

/**
 * Turns an application's events into a profile of each query. It holds only the queries that are running, and needs no event of a
 * task. The measured time of each of Spark's stages is divided among its operators by their prices.
 */
public final class QueryProfiler extends SparkListener {
    private static final String OUTSIDE_SQL = "work outside SQL's operators";
    private static final String TASK_MILLIS = "internal.metrics.executorRunTime";
    private static final int LONGEST_DESCRIPTION = 500;
    private static final double MILLIS = 1000;

    private record RunStage(double start, double end, double taskSeconds, Set<Long> metrics) {}

    private static final class Execution {
        final long id;
        final long root;
        final long startMillis;
        final String description;
        final List<RunStage> stages = new ArrayList<>();
        final Map<Long, Double> metrics = new HashMap<>();
        // These are the stages of the queries that this one has started, as a write does.
        final List<QueryProfile.Stage> nested = new ArrayList<>();
        RecordedPlan plan;

        Execution(SparkListenerSQLExecutionStart start) {
            id = start.executionId();
            root = start.rootExecutionId() == null
                    ? id
                    : Scala.optional(start.rootExecutionId())
                            .map(Number.class::cast)
                            .map(Number::longValue)
                            .orElse(id);
            startMillis = start.time();
            description = StringUtils.abbreviate(
                    StringUtils.normalizeSpace(Objects.toString(start.description(), "")), LONGEST_DESCRIPTION);
            plan = new RecordedPlan(start.sparkPlanInfo(), start.physicalPlanDescription(), Map.of());
        }
    }

    private final Consumer<QueryProfile> profiles;
    private final Function<SparkListenerSQLExecutionEnd, Optional<RecordedPlan>> livePlans;
    private final Map<Long, Execution> running = new TreeMap<>(Comparator.reverseOrder());
    private final Map<Integer, Long> queryOfStage = new HashMap<>();
    private final Map<String, Integer> cores = new HashMap<>();
    private final Shares outsideTasks = new Shares();
    private double outsideSeconds;
    private double outsideEnd;
    private int taskSlots = 1;
    private long latestMillis;

    /** @param livePlans gives a query's plan with the planner's verdicts, if the application is running */
    public QueryProfiler(
            Consumer<QueryProfile> profiles, Function<SparkListenerSQLExecutionEnd, Optional<RecordedPlan>> livePlans) {
        this.profiles = profiles;
        this.livePlans = livePlans;
    }

    @Override
    public void onExecutorAdded(SparkListenerExecutorAdded added) {
        cores.put(added.executorId(), added.executorInfo().totalCores());
        taskSlots = Math.max(
                taskSlots, cores.values().stream().mapToInt(Integer::intValue).sum());
    }

    @Override
    public void onExecutorRemoved(SparkListenerExecutorRemoved removed) {
        cores.remove(removed.executorId());
    }

    @Override
    public void onStageSubmitted(SparkListenerStageSubmitted event) {
        if (event.properties() != null) {
            queryOfStage.put(
                    event.stageInfo().stageId(),
                    NumberUtils.toLong(
                            event.properties().getProperty(SQLExecution.EXECUTION_ID_KEY()), QueryProfile.OUTSIDE_SQL));
        }
    }

    @Override
    public void onStageCompleted(SparkListenerStageCompleted event) {
        StageInfo info = event.stageInfo();
        Execution query =
                running.get(Objects.requireNonNullElse(queryOfStage.remove(info.stageId()), QueryProfile.OUTSIDE_SQL));
        if (info.submissionTime().isEmpty() || info.completionTime().isEmpty()) {
            return;
        }
        latestMillis = Math.max(latestMillis, (Long) info.completionTime().get());
        Map<Long, Double> values = new HashMap<>();
        double taskSeconds = 0;
        for (AccumulableInfo metric : Scala.list(info.accumulables().values())) {
            double value = NumberUtils.toDouble(String.valueOf(metric.value().<Object>getOrElse(() -> 0)));
            values.put(metric.id(), value);
            taskSeconds += metric.name().contains(TASK_MILLIS) ? value / MILLIS : 0;
        }
        RunStage stage = new RunStage(
                (Long) info.submissionTime().get() / MILLIS,
                (Long) info.completionTime().get() / MILLIS,
                taskSeconds,
                values.keySet());
        if (query == null) {
            outsideTasks.add(taskSeconds, Work.PLAIN, List.of(OUTSIDE_SQL));
            outsideSeconds += Math.max(0, stage.end() - Math.max(stage.start(), outsideEnd));
            outsideEnd = Math.max(outsideEnd, stage.end());
        } else {
            query.stages.add(stage);
            // A stage reports a metric's total so far.
            values.forEach((id, value) -> query.metrics.merge(id, value, Math::max));
        }
    }

    @Override
    public void onOtherEvent(SparkListenerEvent event) {
        if (event instanceof SparkListenerSQLExecutionStart start) {
            running.put(start.executionId(), new Execution(start));
        } else if (event instanceof SparkListenerSQLAdaptiveExecutionUpdate update) {
            Optional.ofNullable(running.get(update.executionId()))
                    .ifPresent(query -> query.plan =
                            new RecordedPlan(update.sparkPlanInfo(), update.physicalPlanDescription(), Map.of()));
        } else if (event instanceof SparkListenerSQLExecutionEnd end) {
            Optional.ofNullable(running.get(end.executionId())).ifPresent(query -> {
                query.plan = livePlans.apply(end).orElse(query.plan);
                finish(query, end.time(), true);
            });
        }
    }

    private void finish(Execution query, long endMillis, boolean isFinished) {
        running.remove(query.id);
        List<QueryProfile.Stage> stages = new ArrayList<>(query.nested);
        if (!query.stages.isEmpty()) {
            PricedPlan plan = new PricedPlan(query.plan, query.metrics, taskSlots);
            query.stages.forEach(stage -> stages.add(divided(stage, plan.pricesOf(stage.metrics()))));
        }
        Execution root = running.get(query.root);
        if (root != null) {
            root.nested.addAll(stages);
        } else if (!stages.isEmpty()) {
            profiles.accept(new QueryProfile(
                    query.id,
                    query.description,
                    Math.max(0, endMillis - query.startMillis) / MILLIS,
                    isFinished,
                    stages));
        }
    }

    private static QueryProfile.Stage divided(RunStage stage, Shares prices) {
        Shares seconds = new Shares();
        if (prices.total() > 0) {
            seconds.add(prices, stage.taskSeconds() / prices.total());
        } else {
            seconds.add(stage.taskSeconds(), Work.PLAIN, List.of(OUTSIDE_SQL));
        }
        return new QueryProfile.Stage(stage.start(), stage.end(), seconds);
    }

    /** Reports the queries that never ended, as far as they got, and the jobs that belong to no query. */
    public void end() {
        List.copyOf(running.values()).forEach(query -> finish(query, latestMillis, false));
        if (outsideTasks.total() > 0) {
            profiles.accept(new QueryProfile(
                    QueryProfile.OUTSIDE_SQL,
                    "(jobs that belong to no query)",
                    outsideSeconds,
                    true,
                    List.of(new QueryProfile.Stage(0, outsideSeconds, outsideTasks))));
        }
    }
}
