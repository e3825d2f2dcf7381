package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.runtime.env.Setting;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Variances against Spark's, and against exact arithmetic where Spark's are rounded. */
class VarianceTest {
    private static final String ALL = "var_samp(x), var_pop(x), stddev(x), stddev_pop(x)";

    private final Session session = new Session().set("spark.sql.adaptive.enabled", false);

    @AfterEach
    void close() {
        session.close();
    }

    /** The rows of {@code t} have the number of each list as {@code k}, and are shuffled among some partitions. */
    private void define(int partitions, List<List<Double>> groups) {
        List<Row> rows = new ArrayList<>();
        IntStream.range(0, groups.size())
                .forEach(key -> groups.get(key).forEach(value -> rows.add(RowFactory.create(key, value))));
        Collections.shuffle(rows, new Random(1));
        session.spark()
                .createDataFrame(
                        JavaSparkContext.fromSparkContext(session.spark().sparkContext())
                                .parallelize(rows, partitions),
                        StructType.fromDDL("k int, x double"))
                .createOrReplaceTempView("t");
    }

    private static Result allAggregated(Result result) {
        assertEquals(List.of(), result.assertAllOnGpu().nodes(BaseAggregateExec.class), result::plan);
        return result;
    }

    private static List<List<Double>> illConditioned() {
        Random random = new Random(9);
        return Stream.<DoubleSupplier>of(
                        random::nextGaussian,
                        () -> 1e9 + random.nextInt(3),
                        () -> -1e15 + random.nextGaussian(),
                        () -> 1 + Math.ulp(1.0) * random.nextInt(-2, 3),
                        () -> 1e100 * (1 + random.nextDouble() / 1e12),
                        () -> Math.scalb(random.nextGaussian(), random.nextInt(-300, 300)),
                        () -> random.nextInt(100) == 0 ? 1e-90 : 0)
                .map(source -> DoubleStream.generate(source).limit(700).boxed().toList())
                .toList();
    }

    private static double exactVariance(List<Double> values) {
        BigDecimal count = BigDecimal.valueOf(values.size());
        BigDecimal sum = values.stream().map(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
        BigDecimal squares =
                values.stream().map(value -> new BigDecimal(value).pow(2)).reduce(BigDecimal.ZERO, BigDecimal::add);
        return squares.multiply(count)
                .subtract(sum.pow(2))
                .divide(count.pow(2), MathContext.DECIMAL128)
                .doubleValue();
    }

    @Test
    void aPartitionsVarianceIsAsGoodAsExactAtAnyBatchSize() {
        List<List<Double>> groups = illConditioned();
        define(1, groups);
        String sql = "SELECT k, var_pop(x) FROM t GROUP BY k";
        Result whole = allAggregated(session.query(sql));
        assertEquals(groups.size(), whole.rows().size());
        for (Row row : whole.collected()) {
            double exact = exactVariance(groups.get(row.getInt(0)));
            assertEquals(exact, row.getDouble(1), Math.ulp(exact), row::toString);
        }
        session.set(Setting.BATCH_ROWS.key(), 333).set(Setting.MEMORY_LIMIT.key(), "2m");
        assertEquals(
                Set.copyOf(whole.rows()),
                Set.copyOf(allAggregated(session.query(sql)).rows()));
    }

    /** Each partition's mean is rounded for Spark's buffer, in Spark as here, which bounds what the final half can do. */
    @Test
    void severalPartitionsAreMerged() {
        List<List<Double>> groups = illConditioned();
        define(3, groups);
        List<Row> rows = allAggregated(session.query("SELECT k, var_pop(x) FROM t GROUP BY k"))
                .collected();
        assertEquals(groups.size(), rows.size());
        for (Row row : rows) {
            List<Double> values = groups.get(row.getInt(0));
            double exact = exactVariance(values);
            double ofMean = Math.ulp(
                    values.stream().mapToDouble(value -> value).average().orElseThrow());
            assertEquals(exact, row.getDouble(1), 2 * Math.ulp(exact) + ofMean * Math.sqrt(exact), row::toString);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void specialGroupsAreAsInSpark(boolean legacy) {
        session.set("spark.sql.legacy.statisticalAggregate", legacy).set("spark.sql.ansi.enabled", !legacy);
        double infinity = Double.POSITIVE_INFINITY;
        define(
                2,
                List.of(
                        Arrays.asList(null, null),
                        Arrays.asList(null, 2.5),
                        List.of(1.0, 4.0),
                        List.of(0.0, -0.0, 0.0),
                        Collections.nCopies(23, 0.1),
                        List.of(infinity),
                        List.of(1.0, infinity, 2.0),
                        List.of(-infinity, -infinity),
                        List.of(Double.NaN, 1.0)));
        allAggregated(session.compare("SELECT k, " + ALL + " FROM t GROUP BY k"));
        allAggregated(session.compare("SELECT variance(x) FILTER (WHERE k = 2), std(x) FILTER (WHERE k > 99) FROM t"));
        allAggregated(session.compare("SELECT var_pop(x) FROM t WHERE k > 99"));
    }

    /** A float has none of the last bits, in which Spark's order of adding shows. */
    @Test
    void everyKindOfNumberIsAsInSparkToAFloatsPrecision() {
        allAggregated(session.compare("""
                SELECT id %% 50, float(stddev(x)), float(var_pop(CAST(x / 7 AS DECIMAL(12, 2)))), float(var_samp(float(x)))
                FROM (SELECT id, IF(id %% 9 = 0, null, hash(id, %s)) x FROM range(0, 3000, 1, 2)) GROUP BY 1""".formatted(Long.getLong("sparkwebgpu.seed", 11))));
    }

    @Test
    void valuesWhoseSquaresMayOverflowAreSparks() {
        define(1, List.of(List.of(1e200, -1e200), List.of(1e-200, 3e-200), List.of(1e160, 1e160)));
        assertTrue(session.compare("SELECT k, var_pop(x) FROM t GROUP BY k").replayedBatches() > 0);
    }

    /** The values are such that Spark's own halves round nothing. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT k, var_samp(x + length(%s)) FROM t GROUP BY k",
                "SELECT k, var_samp(x), %f FROM t GROUP BY k"
            })
    void eitherHalfRunsOnTheCpu(String template) {
        String sql = template.replace("%s", Detours.onSpark("string(k)")).replace("%f", Detours.finalHalfOnSpark());
        session.run(
                        "CREATE TABLE t USING parquet AS SELECT id % 5 k, double(hash(id) % 1000) x FROM range(0, 20, 1, 2)")
                .set("spark.sql.files.maxPartitionNum", 2);
        Result result = session.compare(sql).assertOnGpu();
        assertEquals(1, result.nodes(BaseAggregateExec.class).size(), result::plan);
    }
}
