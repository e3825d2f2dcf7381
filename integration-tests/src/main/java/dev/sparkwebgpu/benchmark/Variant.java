package dev.sparkwebgpu.benchmark;

import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * One way to answer a workload.
 *
 * @param query called inside the timing, for each pass, with the engine's settings in force
 */
record Variant(String name, Engine engine, Supplier<Dataset<Row>> query) {
    static List<Variant> onEach(List<Engine> engines, Supplier<Dataset<Row>> query) {
        return engines.stream()
                .map(engine -> new Variant(engine.name(), engine, query))
                .toList();
    }
}
