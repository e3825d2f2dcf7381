package dev.sparkwebgpu.compare;

import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.classic.ExpressionUtils;

/** What the tests call that Spark 3.5 spells in another way. The build for 3.5 has its own version of this class. */
final class TestApi {
    private TestApi() {}

    static Column column(Expression expression) {
        return ExpressionUtils.column(expression);
    }

    static SparkSession create(SparkSession.Builder builder) {
        return builder.create();
    }

    static Dataset<Row> transpose(Dataset<Row> table) {
        return table.transpose();
    }

    static long peakHeap(TaskMetrics task) {
        return task.peakOnHeapExecutionMemory();
    }
}
