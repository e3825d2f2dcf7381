package dev.sparkwebgpu.benchmark;

import static org.apache.spark.sql.functions.expr;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Transposes a matrix of random doubles, with 2,000 columns and 20,000 rows for each unit of scale. Under the engine
 * {@code spark}, {@code transpose_matrix} runs its own CPU implementation.
 *
 * @param rival another way to the same rows, which is then the baseline
 */
record TallMatrix(String name, Optional<Rival> rival) implements Workload {
    static final TallMatrix ALONE = new TallMatrix("transpose_matrix", Optional.empty());
    static final TallMatrix POSEXPLODE = against(new Rival("posexplode", (matrix, rows) -> byPosexplode(matrix)));
    static final TallMatrix MLLIB =
            against(new Rival("mllib", (matrix, rows) -> BlockMatrixTranspose.of(matrix, rows, TallMatrix.COLUMNS)));

    private static final int COLUMNS = 2_000;
    private static final int ROWS_PER_SCALE = 20_000;
    private static final int ROWS_PER_FILE = 6_250;

    /** Transposes a matrix of a known number of rows. */
    record Rival(String name, BiFunction<Dataset<Row>, Long, Dataset<Row>> transpose) {}

    private static TallMatrix against(Rival rival) {
        return new TallMatrix("transpose_matrix_" + rival.name(), Optional.of(rival));
    }

    @Override
    public Sink sink() {
        return Sink.NOOP;
    }

    @Override
    public List<Variant> prepare(DataFolder data, double scale, List<Engine> engines) {
        long rows = Math.max(Math.round(scale * ROWS_PER_SCALE), 1);
        Dataset<Row> matrix = data.table("matrix/" + rows + "x" + COLUMNS, () -> generate(data.spark(), rows));
        matrix.createOrReplaceTempView("tall_matrix");
        List<Variant> variants = new ArrayList<>();
        rival.ifPresent(other -> variants.add(new Variant(
                other.name(), engines.get(0), () -> other.transpose().apply(matrix, rows))));
        variants.addAll(Variant.onEach(
                engines, () -> data.spark().sql("SELECT * FROM transpose_matrix(TABLE(tall_matrix), 'id', 'cells')")));
        return variants;
    }

    private static Dataset<Row> generate(SparkSession spark, long rows) {
        return spark.range(0, rows, 1, (int) ((rows - 1) / ROWS_PER_FILE + 1))
                .selectExpr("id", "transform(sequence(1, " + COLUMNS + "), j -> xxhash64(id, j) / 1e18) AS cells");
    }

    private static Dataset<Row> byPosexplode(Dataset<Row> matrix) {
        return matrix.selectExpr("id", "posexplode(cells) AS (position, cell)")
                .groupBy("position")
                .agg(expr("sort_array(collect_list(struct(id, cell))).cell AS cells"))
                .selectExpr("bigint(position) AS id", "cells");
    }
}
