package dev.sparkwebgpu.benchmark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.dayofweek;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.when;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A job that knows nothing of the plugin and sets nothing. Its arguments are the flights and its report. */
public final class FlightsJob {
    private FlightsJob() {}

    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder().getOrCreate();
        Dataset<Row> flights = spark.read().parquet(arguments[0]);
        var variant = new Variant("job", new Engine("job", Map.of()), () -> lateFlights(flights));
        Run run = new Runner(spark, 1).run("late flights", Sink.NOOP, variant, 1);
        Report.of(spark, List.of(), 1, List.of(run)).write(Path.of(arguments[1]));
        spark.stop();
    }

    private static Dataset<Row> lateFlights(Dataset<Row> flights) {
        return flights.where("delay > 15 and distance between 200 and 2500 and origin not in ('ORD', 'ATL')")
                .select(
                        concat(col("origin"), lit("-"), col("destination")).as("route"),
                        dayofweek(col("date")).as("weekday"),
                        col("delay").multiply(1000).divide(col("distance")).as("delay_per_1000_miles"),
                        when(col("delay").gt(120), "severe").otherwise("late").as("kind"));
    }
}
