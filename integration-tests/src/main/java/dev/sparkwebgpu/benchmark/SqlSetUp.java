package dev.sparkwebgpu.benchmark;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/**
 * Runs a file's set-up statements once, and gives each step a session with the views and settings of its place in the
 * file. Other workloads do not see those sessions.
 */
final class SqlSetUp {
    /** What a file needs before its first statement. */
    interface Prelude {
        Prelude NONE = (session, data, scale, baseline) -> {};

        void run(SparkSession session, DataFolder data, double scale, Engine baseline);
    }

    private final SqlFile file;
    private final Prelude prelude;
    private final Map<SqlStatement, SparkSession> sessions = new HashMap<>();

    private SqlSetUp(SqlFile file, Prelude prelude) {
        this.file = file;
        this.prelude = prelude;
    }

    /** The file's steps, which share one set-up. */
    static List<SqlStep> steps(SqlFile file, Prelude prelude) {
        var setUp = new SqlSetUp(file, prelude);
        return file.steps().stream().map(step -> new SqlStep(step, setUp)).toList();
    }

    SparkSession sessionOf(SqlStatement step, DataFolder data, double scale, Engine baseline) {
        if (sessions.isEmpty()) {
            SparkSession session = data.spark().newSession();
            prelude.run(session, data, scale, baseline);
            runSetUp(session, baseline);
        }
        return requireNonNull(sessions.get(step));
    }

    /** Leaves out the statements after the last step, which would clean up what the steps have yet to read. */
    private void runSetUp(SparkSession first, Engine baseline) {
        SparkSession session = first;
        List<SqlStatement> pending = new ArrayList<>();
        for (SqlStatement statement : file.statements()) {
            if (statement.name() == null) {
                pending.add(statement);
                continue;
            }
            if (!pending.isEmpty() && !sessions.isEmpty()) {
                session = ((org.apache.spark.sql.classic.SparkSession) session).cloneSession();
            }
            for (SqlStatement setUp : pending) {
                run(setUp, session, baseline);
            }
            pending.clear();
            sessions.put(statement, session);
        }
    }

    static void run(SqlStatement statement, SparkSession session, Engine engine) {
        engine.apply(session, () -> statement.locatingMistakes(() -> session.sql(statement.text())));
    }
}
