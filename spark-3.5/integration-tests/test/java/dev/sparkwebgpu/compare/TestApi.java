package dev.sparkwebgpu.compare;

import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.junit.jupiter.api.Assumptions;

/** Spark 3.5's forms of what the tests call. A test is skipped if 3.5 has no such thing. */
final class TestApi {
    private TestApi() {}

    static Column column(Expression expression) {
        return new Column(expression);
    }

    static SparkSession create(SparkSession.Builder builder) {
        SparkSession root = SparkSession.getDefaultSession().get();
        SparkSession.clearDefaultSession();
        SparkSession.clearActiveSession();
        try {
            return builder.getOrCreate();
        } finally {
            SparkSession.setDefaultSession(root);
        }
    }

    static Dataset<Row> transpose(Dataset<Row> table) {
        return Assumptions.abort("transpose came with Spark 4");
    }

    static long peakHeap(TaskMetrics task) {
        return Assumptions.abort("This metric came with Spark 4");
    }
}
