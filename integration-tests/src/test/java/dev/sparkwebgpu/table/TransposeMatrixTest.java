package dev.sparkwebgpu.table;

import static dev.sparkwebgpu.table.Errors.assertInvalid;
import static dev.sparkwebgpu.table.Errors.assertRejected;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sparkwebgpu.WebGpu;
import dev.sparkwebgpu.compare.DeviceProfile;
import dev.sparkwebgpu.compare.Result;
import dev.sparkwebgpu.compare.Session;
import dev.sparkwebgpu.functions.matrix.WebGpuTransposeMatrixExec;
import dev.sparkwebgpu.runtime.env.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkThrowable;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.shuffle.sort.SerializedShuffleHandle;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.ColumnarToRowTransition;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TransposeMatrixTest {
    private static final String TRANSPOSED = "SELECT * FROM transpose_matrix(TABLE(m), 'i', 'v')";
    private static final String PARTITIONS = "spark.sql.shuffle.partitions";
    private static final String RANDOM = "xxhash64(id, j)";
    private static final String WITH_NULLS =
            "if(id %% 11 = 3, NULL, transform(sequence(1, 37), j -> if(hash(j, id) %% 9 = 0, NULL, %s)))";

    private final Session session = new Session();

    @AfterEach
    void close() {
        session.close();
    }

    /** Makes the view {@code m}, in three partitions. The expressions may use the row's number, {@code id}. */
    private static void matrix(Session session, int rows, String index, String values) {
        session.run("CREATE OR REPLACE TEMP VIEW m AS SELECT %s AS i, %s AS v FROM range(0, %d, 1, 3)"
                .formatted(index, values, rows));
    }

    private static String cells(int columns, String cell) {
        return "transform(sequence(1, %d), j -> %s)".formatted(columns, cell);
    }

    /** Spark's own functions give the expected rows. Both the GPU and the CPU must give them, in order. */
    private static Result assertTransposes(Session session, int columns) {
        Result expected = session.withoutPlugin(() -> session.query("""
                SELECT bigint(j), sort_array(collect_list(struct(i, if(v IS NULL, NULL, v[j]) AS cell))).cell
                FROM m LATERAL VIEW explode(sequence(0, %d)) AS j GROUP BY j ORDER BY j""".formatted(columns - 1)));
        assertEquals(columns, expected.rows().size(), expected.message());
        Result onCpu = session.withoutPlugin(() -> session.query(TRANSPOSED));
        assertEquals(expected.rows(), onCpu.rows(), onCpu.message());
        assertEquals(0, onCpu.gpuBatches() + onCpu.replayedBatches());
        Result result = session.query(TRANSPOSED);
        assertEquals(expected.rows(), result.rows(), result.message());
        return result;
    }

    private static long metric(Result result, String name) {
        return result.nodes(WebGpuTransposeMatrixExec.class)
                .get(0)
                .metrics()
                .apply(name)
                .value();
    }

    private static void assertTransposesOnGpu(Session session, int columns) {
        Result result = assertTransposes(session, columns);
        assertTrue(metric(result, "gpuBatches") > 0, result::plan);
        assertEquals(0, metric(result, "replayedBatches"));
        assertEquals(columns, metric(result, "numOutputRows"));
    }

    @Test
    void ordersByTheIndexAndClosesItsGaps() {
        session.run("CREATE TEMP VIEW m AS VALUES (30, array(5, 6)), (-7, array(1, NULL)), (20, NULL) AS (i, v)");
        Result result = session.query(TRANSPOSED).assertOnGpu();
        assertEquals(List.of("(0, [1, null, 5])", "(1, [null, null, 6])"), result.rows());
        assertEquals(
                "i BIGINT NOT NULL,v ARRAY<INT> NOT NULL",
                session.spark().sql(TRANSPOSED).schema().toDDL());
    }

    @ParameterizedTest
    @EnumSource(DeviceProfile.class)
    void transposesSeveralTilesForEachPartition(DeviceProfile profile) {
        try (Session limited = new Session(profile).set(Setting.BATCH_ROWS.key(), 101)) {
            matrix(limited, 701, "xxhash64(id)", cells(131, RANDOM + " / 7"));
            assertTransposesOnGpu(limited, 131);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "%s > 0",
                "tinyint(%s %% 128)",
                "smallint(%s %% 32768)",
                "hash(%s)",
                "float(%s)",
                "element_at(array(double('NaN'), -0.0D, 4.9e-324, double('-inf')), int(%s & 3) + 1)",
                "date_from_unix_date(int(%s %% 99999))",
                "timestamp_micros(%s DIV 4096)",
                "make_ym_interval(0, int(%s %% 999))",
                "cast(%s %% 99999 / 100 AS DECIMAL(5, 2))",
                "cast(%s DIV 10 AS DECIMAL(18, 0))"
            })
    void keepsEveryTypeWithItsNulls(String cell) {
        session.set(Setting.BATCH_ROWS.key(), 21);
        matrix(session, 100, "if(id < 50, id, hash(id))", WITH_NULLS.formatted(cell.formatted(RANDOM)));
        assertTransposesOnGpu(session, 37);
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 1", "1, 700, 2", "700, 1, 5", "40, 3, 9", "2, 64, 1"})
    void takesAnyShapeInAnyNumberOfPartitions(int rows, int columns, int partitions) {
        session.set(PARTITIONS, partitions);
        matrix(session, rows, "smallint(id)", cells(columns, RANDOM));
        assertTransposesOnGpu(session, columns);
    }

    @Test
    void nullRowsMayFillWholeTilesAndPartitions() {
        session.set(PARTITIONS, 5).set(Setting.BATCH_ROWS.key(), 4);
        matrix(session, 30, "-id", "if(id < 15 OR id > 23, NULL, array(id, -id))");
        assertTransposesOnGpu(session, 2);
    }

    @Test
    void aMatrixWithNoColumnsGivesNoRows() {
        for (String values : List.of("array_repeat(id, 0)", "cast(NULL AS ARRAY<INT>)")) {
            for (int rows : new int[] {0, 5}) {
                matrix(session, rows, "id", values);
                Result result = session.query(TRANSPOSED);
                assertEquals(Optional.empty(), result.error(), result.message());
                assertEquals(List.of(), result.rows());
            }
        }
    }

    @Test
    void readsParquetVectorsAndOnlyTheTwoColumns() {
        session.run("CREATE TABLE m USING parquet AS SELECT %s AS v, 'unread' AS note, int(id) AS i FROM range(5000)"
                .formatted(WITH_NULLS.formatted("double(" + RANDOM + ")")));
        Result result = assertTransposes(session, 37).assertOnGpu();
        assertEquals(List.of(), result.nodes(ColumnarToRowTransition.class));
        assertEquals(5000, result.total("gpuDecodedRows"));
        assertArrayEquals(
                new String[] {"v", "i"},
                result.nodes(FileSourceScanExec.class).get(0).schema().fieldNames());
    }

    @Test
    void aSmallTableIsLeftToSparksReader() {
        session.run("CREATE TABLE m USING parquet AS SELECT id AS i, array(id, -id) AS v FROM range(50)");
        session.set(Setting.PLACEMENT.key(), "auto");
        assertEquals(List.of(), assertTransposes(session, 2).stages());
    }

    @Test
    void transposingTwiceGivesTheInput() {
        matrix(session, 90, "id", cells(70, "if(j = id, NULL, " + RANDOM + ")"));
        Dataset<Row> input = session.spark().table("m");
        Dataset<Row> twice = WebGpu.transposeMatrix(WebGpu.transposeMatrix(input, "I", "V"), "i", "v");
        assertEquals(
                session.query(() -> input).rows(),
                session.query(() -> twice).assertOnGpu().rows());
        // This compares the bytes of rows, which must be as Spark would have written them.
        assertEquals(90, twice.union(input).distinct().count());
    }

    @Test
    void worksInsideALargerQuery() {
        matrix(session, 2, "id", "array(id, id + 10, id + 20)");
        Dataset<Row> transposed = session.spark().sql(TRANSPOSED);
        transposed.createOrReplaceTempView("t");
        List<String> pairs = List.of("(0, [10, 11])", "(1, [20, 21])");
        assertEquals(
                pairs,
                session.query("SELECT a.i, b.v FROM t a JOIN t b ON a.i + 1 = b.i ORDER BY 1")
                        .rows());
        assertEquals(
                pairs,
                session.query("WITH u AS (" + TRANSPOSED
                                + ") SELECT a.i, b.v FROM u a, u b WHERE a.i + 1 = b.i ORDER BY 1")
                        .rows());
        assertEquals(6, transposed.union(transposed).count());
        assertEquals(
                List.of("([10, 11])"),
                session.query("SELECT v FROM t WHERE i = 1").rows());
        assertEquals(
                List.of("(0, [0, 1])"), session.query(TRANSPOSED + " LIMIT 1").rows());
        assertEquals(
                List.of("(2)"),
                session.query("SELECT (SELECT max(j) FROM transpose_matrix(TABLE(m), 'i', 'v') AS x(j, w))")
                        .rows());
    }

    @Test
    void shufflesOnceThroughKryoIntoOneFileForEachTask() {
        matrix(session, 2, "id", "array(id)");
        List<ShuffleDependency<?, ?, ?>> shuffles = new ArrayList<>();
        for (RDD<?> rdd = session.spark().sql(TRANSPOSED).queryExecution().toRdd();
                rdd.dependencies().nonEmpty();
                rdd = rdd.dependencies().head().rdd()) {
            if (rdd.dependencies().head() instanceof ShuffleDependency<?, ?, ?> shuffle) {
                shuffles.add(shuffle);
            }
        }
        assertEquals(1, shuffles.size());
        assertInstanceOf(KryoSerializer.class, shuffles.get(0).serializer());
        assertInstanceOf(SerializedShuffleHandle.class, shuffles.get(0).shuffleHandle());
    }

    @Test
    void runsOnTheCpuWithNoAdapterUnlessStrict() {
        session.set(Setting.ADAPTER.key(), "no such adapter");
        session.run("CREATE TEMP VIEW m AS VALUES (1, array(1, 2)), (0, array(3, 4)) AS (i, v)");
        Result result = assertTransposes(session, 2);
        assertEquals(0, metric(result, "gpuBatches"));
        assertTrue(metric(result, "replayedBatches") > 0);
        String message =
                session.set(Setting.STRICT.key(), true).query(TRANSPOSED).message();
        assertTrue(message.contains("no such adapter"), message);
    }

    @Test
    void tilesFitTheBudgetAndARowThatCannotGoesToTheCpu() {
        session.set(Setting.MEMORY_LIMIT.key(), "64k");
        matrix(session, 300, "id", cells(50, RANDOM));
        assertTransposesOnGpu(session, 50);
        matrix(session, 3, "id", cells(5000, RANDOM));
        assertEquals(3, metric(assertTransposes(session, 5000), "replayedBatches"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        nullif(id, 4)    # array(1)                            # index_column  # one has NULL
        id % 8           # array(1)                            # index_column  # more than one has 0
        id % 8           # if(id = 8, NULL, array(1))          # index_column  # more than one has 0
        id % 8           # array_repeat(1, 0)                  # index_column  # more than one has 0
        id               # array_repeat(1, if(id = 4, 3, 2))   # values_column # index 3 has 2 elements and the one at index 4 has 3
        id               # array_repeat(1, if(id < 6, 0, 2))   # values_column # index 6 has 2
        """)
    void reportsBadData(String index, String values, String argument, String cause) {
        matrix(session, 9, index, values);
        assertInvalid(session.query(TRANSPOSED), argument, cause);
    }

    @Test
    void everyPartitionFindsThatTasksDisagreeOnTheLength() {
        session.set(PARTITIONS, 4);
        matrix(session, 9, "id", "array_repeat(1, if(id < 6, 1, 8))");
        JavaRDD<InternalRow> rows =
                session.spark().sql(TRANSPOSED).queryExecution().toRdd().toJavaRDD();
        SparkThrowable failure = (SparkThrowable) assertThrows(
                Exception.class, () -> rows.map(row -> row.getLong(0)).collectPartitions(new int[] {3}));
        assertTrue(failure.toString().contains("all arrays must have one length"), failure.toString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '"', textBlock = """
        'm', 'i', 'v'                       # table         # expects TABLE(name) or TABLE(query), but got 'm'
        TABLE(m) PARTITION BY (i), 'i', 'v'   # table         # takes no PARTITION BY
        TABLE(m), 'nope', 'v'               # index_column  # 'nope' must name one column of the table, which has [i, v,
        TABLE(m), 'v', 'v'                  # index_column  # 'v' must be an integer, but is ARRAY<INT>
        TABLE(m), 1, 'v'                    # index_column  # expects a constant string, but got 1
        TABLE(m), 'i', string(NULL)         # values_column # expects a constant string
        TABLE(m), 'i', 'i'                  # values_column # but is INT
        TABLE(m), 'i', 'words'              # values_column # but is ARRAY<STRING>
        TABLE(m), 'i', 'wide'               # values_column # but is ARRAY<DECIMAL(19,0)>
        """)
    void rejectsBadArguments(String arguments, String argument, String cause) {
        assumeTrue(Session.IS_SPARK_4 || !arguments.contains("PARTITION BY"));
        session.run(
                "CREATE TEMP VIEW m AS SELECT 1 AS i, array(1) AS v, array('a') AS words, array(1000000000000000000BD) AS wide");
        assertRejected(session, "SELECT * FROM transpose_matrix(" + arguments + ")", argument, cause);
    }

    @Test
    void rejectsAStreamAndAMissingArgument() {
        session.spark()
                .readStream()
                .format("rate")
                .load()
                .selectExpr("value AS i", "array(value) AS v")
                .createOrReplaceTempView("m");
        assertRejected(session, TRANSPOSED, "table", "is a stream");
        assertEquals(
                Optional.of("WRONG_NUM_ARGS.WITHOUT_SUGGESTION"),
                session.query("SELECT * FROM transpose_matrix(TABLE(m), 'i')").error());
    }
}
