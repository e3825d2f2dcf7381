package dev.sparkwebgpu.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.planner.place.DryRun;
import dev.sparkwebgpu.planner.place.Reasons;
import dev.sparkwebgpu.runtime.env.Setting;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files of JSON lines. {@code -Dsparkwebgpu.rows=N} tries more lines. */
class JsonScanTest {
    private static final int LINES = Integer.getInteger("sparkwebgpu.rows", 2000);
    private static final String COLUMNS = "a TINYINT, b STRING, c STRUCT<d: DOUBLE, t: TIMESTAMP, e: ARRAY<STRING>>";
    private static final List<String> EVENTS = List.of(
            "{\"a\":1,\"b\":\"é\"}", "{ \"b\": \"x\\n\", \"c\": {\"e\": [\"1\", null]} }", "{\"a\":3,\"more\":[{}]}");

    @TempDir
    Path folder;

    private final Session session = new Session();

    @AfterEach
    void close() {
        session.close();
    }

    private void createTable(String columns, String options) {
        session.run("CREATE TEMP VIEW t (%s) USING json OPTIONS (path '%s', %s)".formatted(columns, folder, options));
    }

    private static void assertDecoded(Result result, long onGpu, long bySpark) {
        result.assertOnGpuBut(bySpark);
        assertEquals(
                List.of(onGpu, bySpark),
                List.of(result.total("gpuDecodedRows"), result.total("sparkDecodedRows")),
                result::plan);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PERMISSIVE", "DROPMALFORMED", "FAILFAST"})
    void damagedFilesGiveSparksRowsOrError(String mode) throws IOException {
        JsonDocuments documents = new JsonDocuments(Long.getLong("sparkwebgpu.seed", 1) + mode.length());
        DataType type = DataType.fromDDL(COLUMNS);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        for (int line = 1; line <= LINES; line++) {
            String document = (line % 50 == 0 ? documents.free() : documents.of(type)).replaceAll("[\r\n]", " ");
            file.writeBytes(line % 7 == 0 ? documents.damaged(document) : document.getBytes(UTF_8));
            file.write('\n');
        }
        Files.write(folder.resolve("damaged.json"), file.toByteArray());
        createTable(
                COLUMNS + ", bad STRING",
                "mode '" + mode + "', columnNameOfCorruptRecord 'bad', timeZone 'Asia/Kolkata'");
        session.set("spark.sql.files.maxPartitionBytes", 30_001).set("spark.sql.files.openCostInBytes", 0);

        for (String sql : List.of(
                "SELECT a, binary(b), to_json(c), binary(bad) FROM t",
                "SELECT a, c.d FROM t WHERE a > 0 AND b IS NULL")) {
            Result result = session.compare(sql);
            assertEquals(mode.equals("FAILFAST"), result.error().isPresent(), result::message);
            assertTrue(
                    result.error().isPresent()
                            || (result.total("gpuDecodedRows") > LINES / 4 && result.replayedBatches() == 0),
                    () -> result.plan() + result.total("gpuDecodedRows"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "a.json, '', \\n, \\n",
        "a.json, \uFEFF, \\r\\n, ''",
        "a.json.gz, '', \\n\\n \\t\\n, ''",
        "a.json, \\n, \\r, \\r"
    })
    void filesAsPeopleSaveThemStayOnTheGpu(String name, String start, String between, String end) throws IOException {
        Path file = folder.resolve(name);
        try (OutputStream bytes = name.endsWith(".gz")
                ? new GZIPOutputStream(Files.newOutputStream(file))
                : Files.newOutputStream(file)) {
            bytes.write((start.translateEscapes()
                            + String.join(between.translateEscapes(), EVENTS)
                            + end.translateEscapes())
                    .getBytes(UTF_8));
        }
        createTable(COLUMNS, "allowComments 'true'");
        session.set("spark.sql.files.maxPartitionBytes", 17);

        Result result = session.compare("SELECT * FROM t").assertAllOnGpu();
        assertEquals(EVENTS.size(), result.rows().size());
        assertEquals(0, result.total("sparkDecodedRows"));
    }

    private void writeDays() throws IOException {
        Files.write(Files.createDirectory(folder.resolve("day=1")).resolve("good.json"), EVENTS);
        Files.write(
                Files.createDirectory(folder.resolve("day=2")).resolve("bad.json"),
                List.of(EVENTS.get(0), "[{\"a\":5},{\"b\":1.50}]", "{\"a\":"));
    }

    @Test
    void anOddLineGoesToSparkAloneAndKeepsItsPartition() throws IOException {
        writeDays();
        createTable(COLUMNS + ", day INT", "mode 'PERMISSIVE'");
        assertDecoded(session.compare("SELECT day, a, b FROM t"), 4, 2);
        assertDecoded(session.compare("SELECT day, max(b) FROM t WHERE day = 1 GROUP BY 1"), 3, 0);
        session.compareWithNoDevice("SELECT * FROM t");
    }

    @Test
    void anErrorNamesItsFileAndALimitStopsBeforeIt() throws IOException {
        writeDays();
        createTable(COLUMNS + ", day INT", "mode 'FAILFAST'");
        session.set("spark.sql.files.minPartitionNum", 1);
        Result failed = session.compare("SELECT * FROM t");
        assertTrue(
                (failed.message().contains("day=2/bad.json") || !Session.IS_SPARK_4)
                        && !failed.stages().isEmpty(),
                failed::message);
        assertEquals(2, session.compare("SELECT a FROM t LIMIT 2").rows().size());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            multiLine 'true'      | SELECT a + 1 FROM t                             | the option multiLine
            dateFormat 'd.M.y'    | SELECT a + 1 FROM t                             | the option dateFormat
            mode 'PERMISSIVE'     | SELECT count(*) FROM t                          | no column is read
            mode 'PERMISSIVE'     | SELECT a, input_file_name() FROM t              | input_file_name
            mode 'PERMISSIVE'     | SELECT b FROM t WHERE 6 DIV (a - 1) = 3 AND a > 1 | can fail on rows that Spark's parser drops
            mode 'PERMISSIVE'     | SELECT a FROM t WHERE rand(7) < 0.7 AND a > 1   | would see rows that Spark's parser drops
            """)
    void sparkKeepsItsOwnScanWithAReason(String options, String sql, String reason) throws IOException {
        Files.write(folder.resolve("a.json"), EVENTS);
        createTable(COLUMNS, options);
        Result result = session.compare(sql);
        String reasons = new Reasons().generateExtendedInfo(result.nodes().get(0));
        assertTrue(reasons.contains(reason) && !result.plan().contains("json_line"), () -> reasons + result.plan());
    }

    @Test
    void aDryRunSaysThatTheFilesWouldBeParsed() throws IOException {
        Files.write(folder.resolve("a.json"), EVENTS);
        createTable(COLUMNS, "mode 'PERMISSIVE'");
        Result result = session.placeByCost(100 * Session.HUGE)
                .set(Setting.PLACEMENT.key(), "explain")
                .compare("SELECT a, b FROM t");
        assertEquals(List.of(DryRun.WOULD_RUN), result.reasons(), result::plan);
    }

    @Test
    void placementTakesOnlyLargeFiles() throws IOException {
        Files.write(folder.resolve("a.json"), EVENTS);
        createTable(COLUMNS, "mode 'PERMISSIVE'");
        assertEquals(
                List.of(),
                session.placeByCost(1)
                        .compare("SELECT b, sum(a) FROM t GROUP BY b")
                        .stages());
        assertEquals(
                3,
                session.placeByCost(100 * Session.HUGE)
                        .compare("SELECT b, sum(a) FROM t GROUP BY b")
                        .total("gpuDecodedRows"));
    }
}
