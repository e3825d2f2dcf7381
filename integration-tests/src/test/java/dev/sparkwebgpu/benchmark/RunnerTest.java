package dev.sparkwebgpu.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RunnerTest {
    private static LocalSpark local;
    private static SparkSession spark;

    @BeforeAll
    static void start() {
        local = LocalSpark.start();
        spark = local.session();
    }

    @AfterAll
    static void stop() {
        local.close();
    }

    private static Answer answer(Sink sink, String sql) {
        return new Runner(spark, 1)
                .run("query", sink, new Variant("spark", Engine.SPARK, () -> spark.sql(sql)), 1)
                .answer();
    }

    @Test
    void answersDoNotDependOnOrderPartitionsOrSink() {
        String rows = "select nullif(id, 3), repeat('x', id % 11), array(id, null), id * 1.5 from range(100)";
        Answer expected = answer(Sink.COLLECT, rows);
        assertEquals(100, expected.rows());
        assertEquals(expected, answer(Sink.NOOP, rows + " order by id desc"));
        assertEquals(expected, answer(Sink.NOOP, rows + " distribute by id % 7"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            values (1, int(null))         | values (int(null), 1)
            values (1, 2), (3, 4)         | values (1, 4), (3, 2)
            values (1), (1), (2), (2)     | values (1), (1), (3), (3)
            values (double('0.0'))        | values (double('-0.0'))
            values (array(1, null))       | values (array(1, 0))
            """)
    void answersTellRowsApart(String one, String other) {
        assertNotEquals(answer(Sink.NOOP, one), answer(Sink.NOOP, other));
    }

    @Test
    void aRunLeavesNoShuffleFiles() {
        Set<File> before = shuffleFiles();
        // The garbage collector cannot be what deletes the files, since this keeps the plan.
        Dataset<Row> kept = spark.sql("select id from range(0, 100, 1, 2) distribute by id");
        new Runner(spark, 1).run("query", Sink.COLLECT, new Variant("spark", Engine.SPARK, () -> kept), 1);
        assertTrue(before.containsAll(shuffleFiles()));
        assertEquals(100, kept.collectAsList().size());
        assertFalse(before.containsAll(shuffleFiles()));
    }

    private static Set<File> shuffleFiles() {
        return Stream.of(SparkEnv.get().blockManager().diskBlockManager().localDirs())
                .flatMap(folder -> FileUtils.listFiles(folder, new String[] {"data"}, true).stream())
                .collect(Collectors.toSet());
    }

    @Test
    void anEnginesSettingsHoldOnlyWhileItRuns() {
        var engine = new Engine("other", Map.of("spark.sql.shuffle.partitions", "9", "spark.other", "on"));
        assertEquals("9", engine.apply(spark, () -> spark.conf().get("spark.sql.shuffle.partitions")));
        assertEquals("2", spark.conf().get("spark.sql.shuffle.partitions"));
        assertFalse(spark.conf().contains("spark.other"));
    }

    @ParameterizedTest
    @EnumSource(names = {"COLLECT", "NOOP"})
    void metricsAreFoundInAdaptiveStagesAndSubqueriesAndCountedOnce(Sink sink) {
        String subquery = "(select max(id) from range(0, 10, 1, 2) group by id % 1)";
        String sql = "select id + " + subquery + ", id - " + subquery + " from range(0, 100, 1, 1) distribute by id";
        try (var recorder = new PlanRecorder(spark)) {
            sink.drain(spark.sql(sql));
            // Two rows leave the subquery's partial aggregate, and 100 are distributed.
            assertEquals(102, BatchCounts.sumMetric(recorder.plans(), "shuffleRecordsWritten"));
        }
    }
}
