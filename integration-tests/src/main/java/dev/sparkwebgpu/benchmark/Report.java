package dev.sparkwebgpu.benchmark;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;
import scala.collection.JavaConverters;

/** What a job measured, and under which settings. Its JSON has the same fields. */
record Report(String sparkVersion, Map<String, String> settings, List<Engine> engines, double scale, List<Run> runs) {
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

    static Report of(SparkSession spark, List<Engine> engines, double scale, List<Run> runs) {
        // Reports get shared, so secrets are hidden as in Spark's own logs.
        Map<String, String> settings = new TreeMap<>();
        JavaConverters.asJavaCollection(Utils.redact(spark.conf().getAll()))
                .forEach(setting -> settings.put(setting._1(), setting._2()));
        return new Report(spark.version(), settings, engines, scale, List.copyOf(runs));
    }

    static Report read(Path file) {
        try {
            JsonNode report = JSON.readTree(file.toFile());
            // Reports are kept for comparison, and those of an older job lack these counts.
            report.path("runs").forEach(run -> {
                if (run instanceof ObjectNode fields) {
                    List.of("hostExpressionRows", "busBytes")
                            .forEach(count -> fields.putIfAbsent(count, IntNode.valueOf(0)));
                }
            });
            return JSON.treeToValue(report, Report.class);
        } catch (IOException e) {
            throw new UsageException("Cannot read the report " + file + ": " + e.getMessage());
        }
    }

    void write(Path file) {
        try {
            FileUtils.createParentDirectories(file.toFile());
            JSON.writerWithDefaultPrettyPrinter().writeValue(file.toFile(), this);
        } catch (IOException e) {
            throw new UsageException("Cannot write the report " + file + ": " + e);
        }
    }
}
