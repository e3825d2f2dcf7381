package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.qualify.Qualification;
import dev.sparkwebgpu.planner.qualify.QueryProfiler;
import dev.sparkwebgpu.planner.qualify.RecordedPlan;
import dev.sparkwebgpu.planner.qualify.ReportFiles;
import dev.sparkwebgpu.planner.qualify.ReportTable;
import dev.sparkwebgpu.planner.qualify.Verdict;
import dev.sparkwebgpu.planner.translate.Blockers;
import dev.sparkwebgpu.planner.translate.HostEvaluation;
import dev.sparkwebgpu.runtime.parquet.ParquetScan;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkPlanInfo$;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.python.EvalPythonExec;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Under {@code placement=explain}, qualifies the running application by the planner's own verdicts, and reports when it ends. */
public final class Forecast extends SparkListener {
    private static final Set<SparkContext> WATCHED = Collections.newSetFromMap(new WeakHashMap<>());

    private final Qualification.Builder queries = new Qualification.Builder();
    private final QueryProfiler profiler = new QueryProfiler(queries, Forecast::planOf);
    private final String id;
    private final String name;
    private final String folder;

    private Forecast(SparkContext context, String folder) {
        id = context.applicationId();
        name = context.appName();
        this.folder = folder;
    }

    /** @param folder where to write the report's files, or an empty string for none */
    static synchronized void watch(SparkContext context, String folder) {
        if (WATCHED.add(context)) {
            Forecast forecast = new Forecast(context, folder);
            context.addSparkListener(forecast.profiler);
            context.addSparkListener(forecast);
        }
    }

    private static Optional<RecordedPlan> planOf(SparkListenerSQLExecutionEnd end) {
        if (end.qe() == null || end.executionFailure().isDefined()) {
            return Optional.empty();
        }
        SparkPlan plan = end.qe().executedPlan();
        Map<String, Verdict> verdicts = new HashMap<>();
        addVerdicts(plan, verdicts);
        return Optional.of(new RecordedPlan(SparkPlanInfo$.MODULE$.fromSparkPlan(plan), "", verdicts));
    }

    private static void addVerdicts(SparkPlan operator, Map<String, Verdict> verdicts) {
        verdictOf(operator)
                .ifPresent(verdict ->
                        verdicts.put(operator.simpleString(SQLConf.get().maxToStringFields()), verdict));
        Scala.list(operator.subqueries()).forEach(subquery -> addVerdicts(subquery, verdicts));
        Reasons.inputsOf(operator).forEach(child -> addVerdicts(child, verdicts));
        if (operator instanceof InMemoryTableScanExec cached) {
            addVerdicts(cached.relation().cachedPlan(), verdicts);
        }
    }

    /** Empty where the operator's text tells as much: a scan that follows its reader, and a UDF, which stays in Python in any case. */
    private static Optional<Verdict> verdictOf(SparkPlan operator) {
        if (ParquetScan.decodes(operator)
                || operator instanceof InMemoryTableScanExec
                || operator instanceof EvalPythonExec) {
            return Optional.empty();
        }
        return Reasons.forUser(operator)
                .or(() -> OtherOperators.reason(operator))
                .map(reason -> reason.equals(DryRun.WOULD_RUN)
                        ? new Verdict(
                                List.of(),
                                HostEvaluation.describe(operator)
                                        .map(Blockers::split)
                                        .orElse(List.of()))
                        : Verdict.blocked(reason));
    }

    @Override
    public void onApplicationEnd(SparkListenerApplicationEnd end) {
        profiler.end();
        Qualification application = queries.build(id, name, true);
        Logger log = LoggerFactory.getLogger(Forecast.class);
        // Log a warning, because Spark's shells hide lower levels.
        log.warn("{}", ReportTable.of(application));
        if (!folder.isEmpty()) {
            try {
                ReportFiles.write(List.of(application), Path.of(folder));
            } catch (IOException failure) {
                log.error("The report cannot be written to {}: {}", folder, failure.toString());
            }
        }
    }
}
