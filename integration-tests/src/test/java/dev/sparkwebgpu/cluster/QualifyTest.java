package dev.sparkwebgpu.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sparkwebgpu.benchmark.SparkSubmit;
import dev.sparkwebgpu.compare.Session;
import dev.sparkwebgpu.runtime.env.Setting;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code java -jar JAR qualify}, with no GPU, on the logs of one small job. */
class QualifyTest {
    private static final String HOSTILE = "<script>alert(1)</script>\u001b[2J & \"Zürich\"";

    @TempDir
    static Path logs;

    @TempDir
    Path folder;

    private static Path plain;

    @BeforeAll
    static void runJobs() throws Exception {
        runJob(
                "plain",
                Map.of(
                        "spark.eventLog.compress",
                        false,
                        "spark.eventLog.rolling.enabled",
                        false,
                        Setting.PLACEMENT.key(),
                        "explain",
                        "spark.sql.sources.fileCompressionFactor",
                        Session.HUGE,
                        Setting.EXPLAIN_OUTPUT.key(),
                        logs + "/live"));
        runJob(
                "rolling",
                Map.of(
                        "spark.eventLog.compress",
                        true,
                        "spark.eventLog.rolling.enabled",
                        true,
                        Setting.ENABLED.key(),
                        false));
        plain = onlyFileIn(logs.resolve("plain"), "local-.*");
    }

    private static void runJob(String name, Map<String, Object> own) throws IOException {
        Map<String, Object> settings = new HashMap<>(own);
        settings.putAll(Map.of(
                "spark.app.name",
                HOSTILE,
                "spark.eventLog.enabled",
                true,
                "spark.eventLog.dir",
                Files.createDirectory(logs.resolve(name)).toString()));
        try (Closeable stopping = Session.restartWith(settings)) {
            SparkSession spark = SparkSession.getDefaultSession().get();
            SparkSession.setActiveSession(spark);
            String table = logs + "/" + name + "-table";
            spark.sql("SELECT id, concat('{\"a\":\"name ', id % 1000, '\"}') s FROM range(0, 400000, 1, 2)")
                    .write()
                    .parquet(table);
            spark.read().parquet(table).createOrReplaceTempView("t");
            spark.udf().register("tier", (UDF1<Long, Long>) id -> id % 3, DataTypes.LongType);
            run(
                    spark,
                    "json " + HOSTILE,
                    "SELECT get_json_object(s, '$.a') a, count(*) FROM t WHERE s RLIKE 'name (x)?[0-9]' GROUP BY 1");
            run(spark, "blocked", "SELECT max(soundex(s)), sum(tier(id)), max(md5(s)) FROM t");
            run(
                    spark,
                    "wide",
                    IntStream.range(0, 40)
                            .mapToObj(n -> "max(id + " + n + ")")
                            .collect(Collectors.joining(", ", "SELECT ", ", max(soundex(s)) FROM t")));
            run(spark, "tiny", "SELECT sum(id) FROM range(10)");
            spark.sparkContext().setJobDescription(null);
            spark.range(1000).javaRDD().count();
        }
    }

    private static void run(SparkSession spark, String description, String query) {
        spark.sparkContext().setJobDescription(description);
        spark.sql(query).collectAsList();
    }

    private static Path onlyFileIn(Path parent, String name) throws IOException {
        try (Stream<Path> files = Files.walk(parent)) {
            return files.filter(file -> file.getFileName().toString().matches(name))
                    .findFirst()
                    .orElseThrow();
        }
    }

    private SparkSubmit qualify(String home, Object... arguments) throws Exception {
        return SparkSubmit.execute(
                folder,
                Map.of("SPARK_HOME", home, "VK_DRIVER_FILES", "/no/driver.json"),
                Stream.concat(
                                Stream.of(
                                        System.getProperty("java.home") + "/bin/java",
                                        "-Xmx128m",
                                        "-jar",
                                        SparkSubmit.PLUGIN_JAR,
                                        "qualify"),
                                Stream.of(arguments).map(Object::toString))
                        .toList());
    }

    private SparkSubmit qualifyLogs(Object... arguments) throws Exception {
        return qualify(System.getProperty("sparkwebgpu.sparkHome"), arguments);
    }

    private static List<JsonNode> applicationsIn(Path report) throws IOException {
        return listOf(new ObjectMapper()
                .readTree(report.resolve("qualify.json").toFile())
                .get("applications"));
    }

    private static List<JsonNode> listOf(JsonNode array) {
        return StreamSupport.stream(array.spliterator(), false).toList();
    }

    private static JsonNode gainOf(JsonNode application, String description) {
        return listOf(application.get("queries")).stream()
                .filter(query -> query.get("description").asText().startsWith(description))
                .findFirst()
                .orElseThrow()
                .get("gain");
    }

    private static void assertQualified(JsonNode application) {
        JsonNode json = gainOf(application, "json");
        assertTrue(
                json.get("movingShare").asDouble() > 0.5
                        && json.at("/speedUp/likely").asDouble() > 1,
                json::toString);
        assertFalse(json.toString().contains("not supported"), json::toString);
        List<JsonNode> blockers = listOf(gainOf(application, "blocked").get("blockers"));
        assertTrue(
                blockers.toString().contains("soundex is not supported")
                        && blockers.toString().contains("tier is not supported"),
                blockers::toString);
        List<Double> seconds = blockers.stream()
                .map(blocker -> blocker.get("taskSeconds").asDouble())
                .toList();
        assertEquals(seconds.stream().sorted(Comparator.reverseOrder()).toList(), seconds);
        JsonNode wide = gainOf(application, "wide");
        assertTrue(wide.toString().contains("soundex is not supported"), wide::toString);
        JsonNode tiny = gainOf(application, "tiny");
        assertEquals(
                List.of(0.0, 1.0, 1.0),
                Stream.of("/movingShare", "/speedUp/low", "/speedUp/high")
                        .map(field -> tiny.at(field).asDouble())
                        .toList());
        assertEquals(
                0,
                gainOf(application, "(jobs that belong to no query)")
                        .get("movingShare")
                        .asDouble());
    }

    @Test
    void plainAndCompressedRollingLogsAreReportedThreeWays() throws Exception {
        String output = qualifyLogs(plain, logs.resolve("rolling"), "--output=report")
                .assertStatus(0)
                .assertPrints(" 100%")
                .assertPrints("The estimated speed-up is ")
                .assertPrints(" s  soundex is not supported")
                .output();
        assertFalse(output.contains("\u001b") || output.contains("INFO") || output.contains("breaks off"), output);
        List<JsonNode> applications = applicationsIn(folder.resolve("report"));
        assertEquals(
                List.of(HOSTILE, HOSTILE),
                applications.stream()
                        .map(application -> application.get("name").asText())
                        .toList());
        applications.forEach(QualifyTest::assertQualified);
        String page = Files.readString(folder.resolve("report/qualify.html"));
        assertTrue(page.contains("json &lt;script&gt;") && page.contains("Zürich") && page.contains("<svg"), page);
        assertFalse(page.contains("<script") || page.contains("http:") || page.contains("https:"), page);
    }

    @Test
    void aDryRunGivesTheSameReport() throws IOException {
        assertQualified(applicationsIn(logs.resolve("live")).get(0));
        assertTrue(Files.readString(logs.resolve("live/qualify.html")).contains("soundex is not supported"));
    }

    @Test
    void whatATruncatedLogHasIsReportedBesideFilesThatCannotBeRead() throws Exception {
        String events = Files.readString(plain);
        Files.writeString(
                folder.resolve("cut"),
                events.substring(0, events.indexOf("SQLExecutionEnd", events.indexOf("\"blocked\""))));
        byte[] compressed = Files.readAllBytes(onlyFileIn(logs.resolve("rolling"), "events_.*"));
        Files.write(folder.resolve("cut.zstd"), Arrays.copyOf(compressed, compressed.length * 3 / 4));
        Files.writeString(folder.resolve("notes"), "id,name\n1,a\n");
        Files.copy(plain, folder.resolve("saved.txt"));
        String output = qualifyLogs("cut", "notes", "saved.txt", "missing", "cut.zstd")
                .assertStatus(1)
                .assertPrints("whose log breaks off")
                .assertPrints("(unfinished) blocked")
                .assertPrints("notes: it is not an event log")
                .assertPrints("saved.txt: Spark takes the end of a log's name")
                .assertPrints("Cannot read missing: there is no event log there")
                .output();
        assertFalse(output.contains("log4j") || output.contains("WARN") || output.contains("ERROR"), output);
        List<JsonNode> applications = applicationsIn(folder);
        assertEquals(
                List.of(false, false),
                applications.stream()
                        .map(application -> application.get("isComplete").asBoolean())
                        .toList());
        applications.forEach(application ->
                assertTrue(gainOf(application, "json").get("movingShare").asDouble() > 0.5));
    }

    @Test
    void aLogThatIsLargerThanTheHeapIsRead() throws Exception {
        List<String> events = Files.readAllLines(plain);
        List<String> work = events.stream()
                .filter(line -> line.matches(".{0,70}(Task|Stage|SQL|Job).*"))
                .toList();
        long wanted = Long.getLong("sparkwebgpu.logBytes", 200L << 20);
        int rounds = (int) (wanted / String.join("", work).length()) + 1;
        try (BufferedWriter log = Files.newBufferedWriter(folder.resolve("large"))) {
            log.write(String.join("\n", events) + "\n");
            for (int round = 1; round < rounds; round++) {
                log.write(String.join("\n", work) + "\n");
            }
        }
        qualifyLogs("large").assertStatus(0).assertPrints(" 50% 60%");
        assertEquals(
                rounds,
                listOf(applicationsIn(folder).get(0).get("queries")).stream()
                        .filter(query -> query.get("description").asText().equals("blocked"))
                        .count());
    }

    @Test
    void mistakesAreNamed() throws Exception {
        qualify(folder.toString(), plain).assertStatus(2).assertPrints("Set SPARK_HOME");
        qualifyLogs().assertStatus(2).assertPrints("qualify needs an event log.");
        qualifyLogs("--html", plain).assertStatus(2).assertPrints("qualify does not take --html.");
    }
}
