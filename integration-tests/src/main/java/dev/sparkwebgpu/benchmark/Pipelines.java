package dev.sparkwebgpu.benchmark;

import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Steps of everyday pipelines over a log of events: text, JSON, time, math, nested types and writes. */
final class Pipelines {
    private static final double EVENTS_AT_SCALE_ONE = 1_000_000;
    private static final int EVENTS_PER_VECTOR = 30;
    // The step "cosine" looks up the vector with id 7.
    private static final long FEWEST_VECTORS = 8;

    private Pipelines() {}

    static List<SqlStep> steps() {
        return SqlSetUp.steps(SqlFile.resource("pipelines.sql"), Pipelines::prepare);
    }

    private static void prepare(SparkSession session, DataFolder data, double scale, Engine baseline) {
        String folder = DataFolder.atScale("pipelines", scale, "");
        // Spark puts the value of a setting in place of ${name}. The files have this one inside string literals.
        session.conf().set("data", data.makeFolder(folder).replaceAll("['\\\\]", "\\\\$0"));
        session.conf()
                .set("vectors", Math.max(FEWEST_VECTORS, Math.round(scale * EVENTS_AT_SCALE_ONE / EVENTS_PER_VECTOR)));
        // Spark logs a stack trace for a table that has no folder yet.
        List.of("copied", "by_day").forEach(table -> data.makeFolder(folder + "output/" + table));
        session.udf().register("tier", (UDF1<Long, String>) id -> "t" + Long.bitCount(id) % 5, DataTypes.StringType);
        for (SqlStatement statement : SqlFile.resource("pipelines-data.sql").statements()) {
            Runnable run = () -> SqlSetUp.run(statement, session, baseline);
            if (statement.name() == null) {
                run.run();
            } else {
                data.generateOnce(folder + statement.name(), run);
            }
        }
    }
}
