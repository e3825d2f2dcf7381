package dev.sparkwebgpu.benchmark;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A tensor function on images. Under the engine {@code spark} that is its CPU implementation.
 *
 * @param lambdas the same in Spark's higher-order functions, which is then the baseline
 */
record TensorQuery(
        String name, BiFunction<DataFolder, Double, Dataset<Row>> table, String call, Optional<String> lambdas)
        implements Workload {
    private static final String SHAPE =
            "array(%d, %d, %d)".formatted(ImageData.SIDE, ImageData.SIDE, ImageData.CHANNELS);

    static final TensorQuery TRANSPOSE = new TensorQuery(
            "tensor_transpose",
            ImageData::images,
            "tensor_transpose(image, " + SHAPE + ", array(2, 0, 1))",
            Optional.of("transform(image, (x, i) -> image[i %% %1$d * %2$d + int(i div %1$d)])"
                    .formatted(ImageData.PIXELS, ImageData.CHANNELS)));

    static final TensorQuery WHERE = new TensorQuery(
            "tensor_where",
            ImageData::maskedPairs,
            "tensor_where(mask, a, b, " + SHAPE + ")",
            Optional.of("transform(a, (x, i) -> if(mask[int(i div %d)], x, b[i]))".formatted(ImageData.CHANNELS)));

    /** This without the higher-order functions, which take long at a large scale. */
    TensorQuery alone() {
        return new TensorQuery(name + "_alone", table, call, Optional.empty());
    }

    @Override
    public Sink sink() {
        return Sink.NOOP;
    }

    @Override
    public List<Variant> prepare(DataFolder data, double scale, List<Engine> engines) {
        if (!data.spark().conf().get("spark.plugins", "").contains(Engine.PLUGIN_CLASS)) {
            throw new UsageException("The query " + name + " needs --conf spark.plugins=" + Engine.PLUGIN_CLASS + ".");
        }
        Dataset<Row> rows = table.apply(data, scale);
        List<Engine> tuned = engines.stream().map(TensorQuery::withShortBatches).toList();
        List<Variant> variants = new ArrayList<>();
        lambdas.ifPresent(sql -> variants.add(new Variant("lambdas", tuned.get(0), () -> rows.selectExpr("id", sql))));
        variants.addAll(Variant.onEach(tuned, () -> rows.selectExpr("id", call)));
        return variants;
    }

    /** Spark's reader counts a batch in rows, and its default of 4,096 images would take gigabytes. */
    private static Engine withShortBatches(Engine engine) {
        Map<String, String> settings = new HashMap<>(engine.settings());
        settings.putIfAbsent("spark.sql.parquet.columnarReaderBatchSize", "4");
        return new Engine(engine.name(), settings);
    }
}
