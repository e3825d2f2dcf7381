package dev.sparkwebgpu.benchmark;

import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Times a variant, from building its query to its last row. */
record Runner(SparkSession spark, int passes) {
    Run run(String query, Sink sink, Variant variant, int pass) {
        return variant.engine().apply(spark, () -> measure(query, sink, variant, pass));
    }

    private Run measure(String query, Sink sink, Variant variant, int pass) {
        Dataset<Row> result;
        Optional<List<Row>> rows;
        double seconds;
        BatchCounts batches;
        try (var recorder = new PlanRecorder(spark)) {
            long start = System.nanoTime();
            result = variant.query().get();
            rows = sink.drain(result);
            seconds = (System.nanoTime() - start) / 1e9;
            batches = BatchCounts.of(recorder.plans());
        }
        Answer answer = null;
        if (rows.isPresent()) {
            answer = Answer.of(spark.createDataFrame(rows.get(), result.schema()));
        } else if (pass == passes) {
            // Only now, since the extra run would warm up a later pass.
            answer = Answer.of(result);
        }
        return new Run(query, variant.name(), pass, seconds, batches.gpu(), batches.replayed(), answer);
    }
}
