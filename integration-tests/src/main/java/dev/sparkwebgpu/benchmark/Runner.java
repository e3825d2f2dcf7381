package dev.sparkwebgpu.benchmark;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;

/** Times a variant, from building its query to its last row. */
record Runner(SparkSession spark, int passes) {
    Run run(String query, Sink sink, Variant variant, int pass) {
        SparkSession session = variant.session().orElse(spark);
        int idBefore = spark.sparkContext().newShuffleId();
        try {
            return variant.engine().apply(session, () -> measure(session, query, sink, variant, pass));
        } finally {
            deleteShufflesAfter(idBefore);
        }
    }

    /** Spark would wait for a garbage collection, and in a large heap the disk can fill first. */
    private void deleteShufflesAfter(int id) {
        SparkContext context = spark.sparkContext();
        if (context.cleaner().isDefined() && !context.isStopped()) {
            IntStream.range(id + 1, context.newShuffleId())
                    .forEach(shuffle -> context.cleaner().get().doCleanupShuffle(shuffle, true));
        }
    }

    static String description(String query, String variant, int pass) {
        return query + " under " + variant + ", pass " + pass;
    }

    private Run measure(SparkSession session, String query, Sink sink, Variant variant, int pass) {
        Dataset<Row> result;
        Optional<List<Row>> rows;
        double seconds;
        BatchCounts batches;
        long busBytes;
        OperatorCounts operators;
        Map<String, Double> profile;
        try (var recorder = new PlanRecorder(session);
                var times = new TimeProfile(spark.sparkContext())) {
            // An event log then names the queries that are timed.
            spark.sparkContext().setJobDescription(description(query, variant.name(), pass));
            long start = System.nanoTime();
            result = variant.query().get();
            rows = sink.drain(result);
            seconds = (System.nanoTime() - start) / 1e9;
            spark.sparkContext().setJobDescription(null);
            List<SparkPlan> plans = recorder.plans();
            batches = BatchCounts.of(plans);
            busBytes = Stream.of("uploadedBytes", "otherUploadedBytes", "readBackBytes")
                    .mapToLong(metric -> BatchCounts.sumMetric(plans, metric))
                    .sum();
            operators = OperatorCounts.of(plans);
            profile = times.seconds(plans, seconds);
        }
        Optional<Answer> answer = Optional.empty();
        if (rows.isPresent()) {
            answer = variant.check().apply(session.createDataFrame(rows.get(), result.schema()));
        } else if (pass == passes) {
            // Only now, since the extra run would warm up a later pass.
            answer = variant.check().apply(result);
        }
        return new Run(
                query,
                variant.name(),
                pass,
                seconds,
                batches.gpu(),
                batches.replayed(),
                batches.hostExpressionRows(),
                busBytes,
                answer.orElse(null),
                profile,
                operators);
    }
}
