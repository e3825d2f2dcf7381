package dev.sparkwebgpu.benchmark;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoDir;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import scala.Option;

/** A timed statement of a {@link SqlFile}. */
record SqlStep(SqlStatement statement, SqlSetUp setUp) implements Workload {
    @Override
    public String name() {
        return requireNonNull(statement.name());
    }

    @Override
    public Sink sink() {
        return statement.isQuery() ? Sink.NOOP : Sink.FILES;
    }

    @Override
    public List<Variant> prepare(DataFolder data, double scale, List<Engine> engines) {
        SparkSession session = setUp.sessionOf(statement, data, scale, engines.get(0));
        // Parsed now, so that a typing mistake shows before any step is timed.
        LogicalPlan parsed = statement.locatingMistakes(() -> parse(session));
        return engines.stream()
                .map(engine -> new Variant(
                        engine.name(),
                        engine,
                        () -> statement.locatingMistakes(() -> session.sql(statement.text())),
                        Optional.of(session),
                        result -> (statement.isQuery() ? Optional.of(result) : overwritten(session, parsed))
                                .map(this::answer)))
                .toList();
    }

    private LogicalPlan parse(SparkSession session) throws ParseException {
        // The parser takes its settings and variables from the active session.
        Option<SparkSession> before = SparkSession.getActiveSession();
        SparkSession.setActiveSession(session);
        try {
            return session.sessionState().sqlParser().parsePlan(statement.text());
        } finally {
            SparkSession.setActiveSession(before.getOrElse(() -> null));
        }
    }

    private Answer answer(Dataset<Row> rows) {
        List<String> columns = List.of(rows.columns());
        for (String column : statement.uncheckedColumns()) {
            if (!columns.contains(column)) {
                throw new UsageException(
                        "%s: the unchecked column '%s' is not among %s.".formatted(statement.place(), column, columns));
            }
        }
        return Answer.rounded(rows, statement.uncheckedColumns());
    }

    /** The rows that an INSERT OVERWRITE left. What another command leaves may depend on how often it has run. */
    private static Optional<Dataset<Row>> overwritten(SparkSession session, LogicalPlan command) {
        if (command instanceof UnresolvedWith with) {
            return overwritten(session, with.child());
        }
        if (command instanceof InsertIntoStatement insert
                && insert.overwrite()
                && insert.table() instanceof UnresolvedRelation table) {
            return Optional.of(session.table(table.tableName()));
        }
        if (command instanceof InsertIntoDir insert
                && !insert.provider().contains("hive")
                && insert.storage().locationUri().isDefined()) {
            return Optional.of(session.read()
                    .format(insert.provider().get())
                    .options(insert.storage().properties())
                    .load(new Path(insert.storage().locationUri().get()).toString()));
        }
        return Optional.empty();
    }
}
