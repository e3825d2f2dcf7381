package dev.sparkwebgpu.benchmark;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * One way to answer a workload.
 *
 * @param query called inside the timing, for each pass, with the engine's settings in force
 * @param session the one in which the query runs, if that is not the job's
 * @param check digests the query's result, outside the timing. It gives nothing if there is nothing to compare
 */
record Variant(
        String name,
        Engine engine,
        Supplier<Dataset<Row>> query,
        Optional<SparkSession> session,
        Function<Dataset<Row>, Optional<Answer>> check) {
    Variant(String name, Engine engine, Supplier<Dataset<Row>> query) {
        this(name, engine, query, Optional.empty(), result -> Optional.of(Answer.of(result)));
    }

    Variant under(Engine other) {
        return new Variant(other.name(), other, query, session, check);
    }

    static List<Variant> onEach(List<Engine> engines, Supplier<Dataset<Row>> query) {
        return engines.stream()
                .map(engine -> new Variant(engine.name(), engine, query))
                .toList();
    }
}
