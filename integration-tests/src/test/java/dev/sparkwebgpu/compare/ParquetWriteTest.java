package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.node.WebGpuWriteExec;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.spark.sql.execution.command.DataWritingCommandExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.Metadata;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each write is made with and without the plugin, and Spark alone reads both. {@code -Dsparkwebgpu.rows=N} tries more rows. */
class ParquetWriteTest {
    private static final int ROWS = Integer.getInteger("sparkwebgpu.rows", 3000);
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 1);
    private static final String NESTED = """
            SELECT n, IF(bool0, NULL, slice(array(str0, str1, 'x'), 1, n % 4)) texts,
              IF(n % 7 = 0, NULL, named_struct('d', dec1, 'inner', IF(bool1, named_struct('ts', ts0, 'b', bool0), NULL))) record,
              transform(slice(array(1, 2, 3), 1, n % 4), k -> IF(k = n % 5, NULL, array_repeat(struct(byte0, dec5), (n + k) % 3))) deep,
              IF(n % 5 = 0, map(), map('a', array(long0, NULL), concat('k', n), IF(bool0, array(), NULL))) entries, array(n, n) required
            FROM edges""";
    private static final String EVENTS = """
            SELECT id, pmod(hash(id), 1000) few, concat('https://shop', id % 50, '.example/', pmod(hash(id), 70000), '?s=', hex(hash(id % 997))) url
            FROM range(0, 50000, 1, 2)""";

    @TempDir
    static Path tables;

    @TempDir
    Path folder;

    private final Session session = new Session();
    private int writes;

    @BeforeAll
    static void writeEdgeValues() {
        Session.writeEdgeValues(tables.resolve("edges"), SEED, ROWS);
    }

    @BeforeEach
    void open() {
        session.view(tables.resolve("edges"));
    }

    @AfterEach
    void close() {
        session.close();
    }

    private Path latest(String writer) {
        return folder.resolve(writer + writes);
    }

    /** Asserts that the plugin leaves Spark's files or gives Spark's error. {@code clauses} follow {@code USING parquet}. */
    private Result write(String clauses, String query) throws IOException {
        writes++;
        Function<String, Result> write =
                writer -> session.query("CREATE TABLE %s%s USING parquet %s LOCATION '%s' AS %s"
                        .formatted(writer, writes, clauses, latest(writer), query));
        Result expected = session.withoutPlugin(() -> write.apply("sparks"));
        List<Result> commands = session.commandsOf(
                () -> assertEquals(expected.error(), write.apply("ours").error(), expected::message));
        if (expected.error().isEmpty()) {
            assertSameFiles();
        }
        return commands.stream()
                .filter(command -> !command.nodes(DataWritingCommandExec.class).isEmpty())
                .findFirst()
                .orElse(expected);
    }

    private void assertSameFiles() throws IOException {
        List<WrittenFile> sparks = WrittenFile.allIn(latest("sparks"), session);
        List<WrittenFile> ours = WrittenFile.allIn(latest("ours"), session);
        assertEquals(
                sparks.stream().map(WrittenFile::name).toList(),
                ours.stream().map(WrittenFile::name).toList());
        IntStream.range(0, ours.size()).forEach(file -> ours.get(file).assertSameAs(sparks.get(file)));
    }

    private static void assertEncoded(long rows, Result write) {
        assertEquals(
                List.of(rows, 0L),
                List.of(write.assertAllOnGpu().total("gpuEncodedRows"), write.total("sparkDecodedRows")),
                write::plan);
    }

    private void assertAboutAsSmall() throws IOException {
        long sparks = WrittenFile.bytesIn(latest("sparks"));
        long ours = WrittenFile.bytesIn(latest("ours"));
        assertTrue(ours <= 1.1 * sparks, ours + " bytes against " + sparks);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            INT96            | false | compression 'snappy'
            TIMESTAMP_MICROS | true  | compression 'zstd', parquet.enable.dictionary 'false'
            TIMESTAMP_MILLIS | false | compression 'none', parquet.page.row.count.limit 333, parquet.dictionary.page.size 2000
            """)
    void everyTypeFlatAndNested(String timestamps, boolean isLegacy, String options) throws IOException {
        session.set("spark.sql.parquet.outputTimestampType", timestamps)
                .set("spark.sql.parquet.writeLegacyFormat", isLegacy);
        for (String query :
                List.of("SELECT *, make_ym_interval(byte0) months, make_dt_interval(short0) span FROM edges", NESTED)) {
            assertEncoded(ROWS, write("OPTIONS (" + options + ")", query));
            assertAboutAsSmall();
        }
    }

    /** Runs, dictionaries that overflow, and what Snappy finds near, far or not at all. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "id, timestamp_micros(id * 40000 + pmod(hash(id), 1000000)) ts",
                "7 same, CAST(NULL AS STRING) nothing, id % 1000 = 0 seldom",
                "id DIV 100 run, IF(id DIV 77 % 2 = 0, NULL, id DIV 9 % 3) gaps",
                "xxhash64(id) noise, CAST(pmod(hash(id), 30000) / 100 AS DECIMAL(10, 2)) amount",
                "concat('https://shop', id % 50, '.example/', pmod(hash(id), 9999), '?s=', hex(hash(id % 997))) url",
                "concat_ws(' ', hex(hash(hash(id) % 900)), hex(hash(hash(id, 1) % 900)), hex(hash(hash(id, 2) % 900))) words",
                "concat(repeat('-', int(id % 300)), id) padded"
            })
    void filesAreAboutAsSmallAsSparks(String columns) throws IOException {
        session.set(Setting.BATCH_ROWS.key(), 40_000);
        assertEncoded(90_000, write("", "SELECT " + columns + " FROM range(0, 90000, 1, 1)"));
        assertAboutAsSmall();
    }

    @Test
    void partitionsBucketsAndLimitsGiveSparksFilesAndMetrics() throws IOException {
        session.set("spark.sql.files.maxRecordsPerFile", 500).set(Setting.BATCH_ROWS.key(), 700);
        Result write = write(
                "PARTITIONED BY (part) CLUSTERED BY (int0) SORTED BY (n) INTO 2 BUCKETS",
                "SELECT n, int0, str0, elt(n % 4 + 1, '', NULL, 'a/b', 'é') part FROM edges");
        assertEncoded(ROWS, write);
        Map<String, SQLMetric> metrics =
                Scala.asJava(write.nodes(DataWritingCommandExec.class).get(0).metrics());
        assertEquals(
                List.of(
                        (long) ROWS,
                        3L,
                        (long) WrittenFile.filesIn(latest("ours")).size(),
                        WrittenFile.bytesIn(latest("ours"))),
                Stream.of("numOutputRows", "numParts", "numFiles", "numOutputBytes")
                        .map(name -> metrics.get(name).value())
                        .toList());
        // Spark 3.5 takes a commit of under a millisecond for no report.
        assertFalse(
                Session.IS_SPARK_4 && metrics.get("taskCommitTime").isZero(),
                "No task reported the time of its commit");
    }

    /** Each kind of child gives a stage another kind of input. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT /*+ REPARTITION(3) */ n, str1, dec2 FROM edges",
                "SELECT /*+ REPARTITION(1) */ * FROM source",
                "SELECT /*+ REPARTITION(3, n) */ * FROM source",
                "SELECT /*+ REBALANCE(n) */ * FROM source",
                "SELECT /*+ COALESCE(1) */ * FROM source",
                "SELECT ~n n, str1 FROM edges UNION ALL SELECT /*+ REPARTITION(2, n) */ n, str1 FROM edges",
                "SELECT * FROM cached",
                "SELECT * FROM lines"
            })
    void everyKindOfChildIsWritten(String query) throws IOException {
        session.run(
                "CREATE TEMP VIEW source AS " + NESTED,
                "CREATE TABLE lines USING json AS SELECT n, int0 FROM edges",
                "CACHE TABLE cached AS SELECT n, str0, dec1 FROM edges");
        try {
            assertEncoded(query.contains("UNION") ? 2L * ROWS : ROWS, write("", query));
        } finally {
            session.run("UNCACHE TABLE cached");
        }
    }

    /** Files begin and end in mid-batch, at rows that are no multiple of 8. */
    @Test
    void longRunsOfOnePartitionKeepTheirNestedColumns() throws IOException {
        session.set(Setting.BATCH_ROWS.key(), 70_001);
        assertEncoded(110_000, write("PARTITIONED BY (part)", """
                SELECT id, IF(id % 3 = 0, NULL, id % 2 = 0) flag, IF(id % 7 = 0, NULL, array_repeat(string(id), int(id % 3))) texts,
                  named_struct('n', nullif(id % 5, 0), 'm', map('k', id)) record, id div 23003 part FROM range(0, 110000, 1, 1)"""));
    }

    @Test
    void aCopyIsDecodedOnTheGpuAndKeepsItsFieldIds() throws IOException {
        session.spark()
                .table("edges")
                .withMetadata("n", Metadata.fromJson("{\"parquet.field.id\": 17}"))
                .createOrReplaceTempView("numbered");
        assertEncoded(ROWS, write("", "SELECT n, str0 FROM numbered"));
        assertEquals(
                17,
                WrittenFile.footerOf(WrittenFile.filesIn(latest("ours")).get(0))
                        .getFileMetaData()
                        .getSchema()
                        .getType("n")
                        .getId()
                        .intValue());
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT n FROM edges WHERE n + 1 < 0", "SELECT id FROM range(0)"})
    void noRowsGiveAFileWithTheSchema(String query) throws IOException {
        assertEquals(1, write("", query).nodes(WebGpuWriteExec.class).size());
        assertEquals(1, WrittenFile.filesIn(latest("ours")).size());
    }

    @Test
    void rowGroupsFollowTheBlockSize() throws IOException {
        assertEncoded(50_000, write("OPTIONS (parquet.block.size 200000)", EVENTS));
        List<BlockMetaData> groups =
                WrittenFile.footerOf(WrittenFile.filesIn(latest("ours")).get(0)).getBlocks();
        assertTrue(
                groups.size() > 1 && groups.stream().allMatch(group -> group.getCompressedSize() < 220_000),
                groups::toString);
        String query =
                "SELECT count(*), sum(few) FROM %s1 WHERE id BETWEEN 20000 AND 20100 OR url > 'https://shop9.example/99'";
        assertEquals(
                session.withoutPlugin(() -> session.query(query.formatted("sparks")))
                        .rows(),
                session.compare(query.formatted("ours")).rows());
    }

    @ParameterizedTest
    @ValueSource(strings = {"LEGACY", "EXCEPTION"})
    void ancientDatesGoToSparksWriter(String mode) throws IOException {
        session.set("spark.sql.parquet.datetimeRebaseModeInWrite", mode)
                .set("spark.sql.parquet.int96RebaseModeInWrite", mode);
        assertEncoded(
                3,
                write(
                        "",
                        "SELECT date'1582-10-15' + int(id) day, timestamp'1900-01-01 00:00:00Z' + make_dt_interval(int(id)) ts FROM range(3)"));
        for (String value : List.of(
                "date'1582-10-15' - int(id) * 20",
                "array(timestamp'1900-01-01 00:00:00Z' - make_dt_interval(int(id)))")) {
            Result write = write("", "SELECT " + value + " old FROM range(0, 3, 1, 1)");
            assertEquals(mode.equals("EXCEPTION"), write.replayedBatches() == 0);
            assertEquals(0, write.total("gpuEncodedRows"));
        }
    }

    @Test
    void longValuesAndWideRowsKeepTheirPlaces() throws IOException {
        session.set(Setting.BATCH_ROWS.key(), 20_000);
        Result write = write(
                "",
                "SELECT id, repeat('ab', CASE id WHEN 25000 THEN 200000 WHEN 41000 THEN 20000000 ELSE 1 END) text FROM range(0, 45000, 1, 1)");
        assertTrue(write.total("gpuEncodedRows") >= 20_000 && write.replayedBatches() > 0, write::plan);
    }

    @ParameterizedTest
    @EnumSource(names = {"OUT_OF_MEMORY", "LOSS"})
    void aFaultInMidFileLosesNoRow(WatchedDriver.Fault fault) throws IOException {
        session.set(Setting.BATCH_ROWS.key(), 20_000);
        String query = "SELECT id, id % 9 few FROM range(0, 70000, 1, 1)";
        try (WatchedDriver driver = new WatchedDriver(session)) {

            assertEncoded(70_000, write("", query));
            long before = driver.device().submissions();
            driver.inject(fault, () -> driver.device().submissions() > before + before / 2);
            long encoded = write("", query).total("gpuEncodedRows");
            assertTrue(driver.faults() > 0 && encoded > 0 && encoded < 70_000, encoded + " rows");
        }
    }

    @Test
    void aFailedWriteLeavesNoFile() throws IOException {
        session.set(Setting.BATCH_ROWS.key(), 20_000);
        assertEquals(
                Optional.of(Session.IS_SPARK_4 ? "DIVIDE_BY_ZERO" : "TASK_WRITE_FAILED"),
                session.query(
                                "INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT 1 DIV (id - 45000) FROM range(0, 50000, 1, 1)"
                                        .formatted(folder))
                        .error());
        assertEquals(List.of(), Files.exists(folder) ? WrittenFile.filesIn(folder) : List.of());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            parquet.bloom.filter.enabled 'true' | n                    | the option parquet.bloom.filter.enabled
            parquet.writer.version 'v2'         | n                    | the option parquet.writer.version
            compression 'gzip'                  | parse_json(string(n)) v | the type variant
            """)
    void sparkKeepsItsOwnWriterWithAReason(String options, String column, String reason) throws IOException {
        assumeTrue(Session.hasFunctionsOf(column));
        Result write = write("OPTIONS (" + options + ")", "SELECT " + column + " FROM edges");
        assertTrue(write.reasons().stream().anyMatch(given -> given.contains(reason)), write::plan);
    }

    @Test
    void placementTakesOnlyLargeWritesAndLargeFiles() throws IOException {
        session.placeByCost(1);
        assertEquals(List.of(), write("", "SELECT * FROM edges").stages());
        session.placeByCost(Session.HUGE);
        assertEquals(0, write("", "SELECT n FROM edges").total("gpuEncodedRows"));
        assertEncoded(ROWS, write("", "SELECT *, sequence(n, n + 40) many FROM edges"));
    }
}
