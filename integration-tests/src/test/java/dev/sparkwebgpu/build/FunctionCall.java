package dev.sparkwebgpu.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.sparkwebgpu.compare.Session;
import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.planner.translate.Blockers;
import dev.sparkwebgpu.planner.translate.HostEvaluation;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructType;

/**
 * A call of one of Spark's functions, from {@code function-calls.tsv}.
 *
 * @param columnType the type of the only column of the table {@code v}
 */
record FunctionCall(String name, String family, String query, String columnType) {
    private static final String COLUMNS_OF_T =
            "b BOOLEAN, c BOOLEAN, i INT, j INT, d DOUBLE, e DOUBLE, s STRING, u STRING, dt DATE, ts TIMESTAMP";

    static List<FunctionCall> all() throws IOException {
        try (InputStream file = FunctionCall.class.getResourceAsStream("/function-calls.tsv")) {
            return new String(file.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> line.split("\t", -1))
                    .map(cells -> new FunctionCall(cells[0], cells[1], cells[2], cells.length > 3 ? cells[3] : "INT"))
                    .toList();
        }
    }

    /** Plans each call, and returns why the CPU computes it, for those that it does. */
    static Map<FunctionCall, String> blockersOf(List<FunctionCall> calls) {
        return blockersOf(calls, node -> OperatorRules.obstacle(node).or(() -> HostEvaluation.describe(node)));
    }

    static Map<FunctionCall, String> blockersOf(List<FunctionCall> calls, Function<SparkPlan, Optional<String>> judge) {
        Map<FunctionCall, String> blockers = new LinkedHashMap<>();
        try (Session session = new Session()) {
            // The optimizer would otherwise compute the queries over VALUES by itself.
            session.set(
                            "spark.sql.optimizer.excludedRules",
                            "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation")
                    .set("spark.sql.timeType.enabled", true);
            SparkSession spark = session.spark();
            SparkSession.setActiveSession(spark);
            view(spark, "t", COLUMNS_OF_T);
            for (FunctionCall call : calls) {
                view(spark, "v", "c " + call.columnType());
                SparkPlan plan = assertDoesNotThrow(
                        () -> spark.sql(call.query()).queryExecution().sparkPlan(), call.query());
                Blockers.all(Scala.list(plan.map(node -> node)).stream()
                                .filter(OperatorRules::hasRule)
                                .map(judge))
                        .ifPresent(reason -> blockers.put(call, reason));
            }
        }
        return blockers;
    }

    private static void view(SparkSession spark, String name, String columns) {
        spark.createDataFrame(spark.emptyDataFrame().javaRDD(), StructType.fromDDL(columns))
                .createOrReplaceTempView(name);
    }
}
