package dev.sparkwebgpu.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.planner.place.Reasons;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files of CSV. {@code -Dsparkwebgpu.rows=N} tries more lines. */
class CsvScanTest {
    private static final int LINES = Integer.getInteger("sparkwebgpu.rows", 2000);
    private static final String COLUMNS =
            "n TINYINT, s STRING, d DOUBLE, f FLOAT, m DECIMAL(20, 2), b BOOLEAN, day DATE, ts TIMESTAMP, ntz TIMESTAMP_NTZ, last STRING";
    private static final byte[] ODD = ",;\"\"\\\\' \t\r#\0\uFEFF.e+-:0Zé".getBytes(UTF_8);

    @TempDir
    Path folder;

    private final Session session = new Session().set("spark.sql.session.timeZone", "Europe/Berlin");
    private final Random random = new Random(Long.getLong("sparkwebgpu.seed", 1));

    @AfterEach
    void close() {
        session.close();
    }

    private void createTable(String columns, String options) {
        session.run("CREATE TEMP VIEW t (%s) USING csv OPTIONS (path '%s', %s)".formatted(columns, folder, options));
    }

    private String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private List<String> fields(boolean hasPatterns) {
        Supplier<String> text = () -> Stream.generate(() -> oneOf("a", "é", " ", ",", ";", "\"", "\\", "'", "#", "NA"))
                .limit(random.nextInt(5))
                .collect(Collectors.joining());
        return List.of(
                oneOf("", "+", "-", "-00") + random.nextInt(128),
                text.get(),
                oneOf("NaN", ".5", "-0", "" + random.nextGaussian() * Math.pow(10, random.nextInt(-9, 9))),
                "" + random.nextFloat() * 1e9f,
                oneOf("1.005", "-0.004", "+12", "007.10", "1e3", "-999999999999999999.99"),
                oneOf("true", "False"),
                hasPatterns
                        ? oneOf("29.2.2020", "10.10.1582", "1.1.0001")
                        : oneOf("2020-02-29", "1582-10-10", "0000-01-01"),
                hasPatterns
                        ? oneOf("03/28/21 02:30", "10/31/21 02:30 +05:30")
                        : oneOf(
                                "2021-03-28 02:30:00",
                                "2021-10-31T02:30:00.123456",
                                "1900-01-01T00:00:00Z",
                                "2020-1-1"),
                hasPatterns ? "20200101 11PM" : "2020-01-01T23:59:59.5",
                text.get());
    }

    private String written(String field, String separator, String escape, String padding) {
        if (random.nextInt(8) == 0) {
            return oneOf("", "\"\"");
        }
        boolean isQuoted = field.contains(separator) || field.strip().startsWith("\"") || random.nextInt(4) == 0;
        return oneOf("", padding)
                + (isQuoted
                        ? '"'
                                + field.replaceAll(
                                        "[\"" + escape + escape + "]", Matcher.quoteReplacement(escape) + "$0")
                                + '"'
                        : field + oneOf("", padding));
    }

    private byte[] damaged(byte[] line) {
        int at = random.nextInt(line.length);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(line, 0, at);
        bytes.write(ODD, random.nextInt(ODD.length - 2), random.nextInt(3));
        int rest = random.nextInt(9) == 0 ? line.length : at + random.nextInt(2);
        bytes.write(line, rest, line.length - rest);
        return bytes.toByteArray();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            , | \\ | ``   | mode 'PERMISSIVE'
            ; | "  | ``   | sep ';', escape '"', header 'true', comment '#', mode 'DROPMALFORMED'
            , | \\ | ` `  | ignoreLeadingWhiteSpace 'true', ignoreTrailingWhiteSpace 'true', nullValue 'NA'
            , | "  | ``   | escape '"', dateFormat 'd.M.y', timestampFormat 'MM/dd/yy HH:mm[ XXX]', timestampNTZFormat 'yyyyMMdd ha'
            , | \\ | ``   | mode 'FAILFAST'
            """)
    void damagedFilesGiveSparksRowsOrError(String separator, String escape, String padding, String options)
            throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        for (int line = 1; line <= LINES; line++) {
            byte[] record = fields(options.contains("Format")).stream()
                    .map(field -> written(field, separator, escape, padding))
                    .collect(Collectors.joining(separator))
                    .getBytes(UTF_8);
            file.writeBytes(line % 3 == 0 ? damaged(record) : record);
            file.write('\n');
        }
        Files.write(folder.resolve("damaged.csv"), file.toByteArray());
        createTable(COLUMNS + ", bad STRING", options + ", columnNameOfCorruptRecord 'bad'");
        session.set("spark.sql.files.maxPartitionBytes", 30_001).set("spark.sql.files.openCostInBytes", 0);
        for (String sql : List.of("SELECT * FROM t", "SELECT last, n, ts FROM t WHERE n > -99 AND s IS NOT NULL")) {
            Result result = session.compare(sql);
            assertEquals(options.contains("FAILFAST"), result.error().isPresent(), result::message);
            assertTrue(
                    result.error().isPresent()
                            || (result.total("gpuDecodedRows") > LINES / 4 && result.replayedBatches() == 0),
                    () -> result.plan() + result.total("gpuDecodedRows"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a.csv    | ``     | ,   | \\n          | \\n
            a.csv    | \uFEFF | ;   | \\r\\n       | ``
            a.csv.gz | ``     | ,   | \\n\\n \\t\\n | ``
            a.tsv    | \\n    | \\t | \\r          | \\r
            """)
    void filesAsPeopleSaveThemStayOnTheGpu(String name, String start, String separator, String between, String end)
            throws IOException {
        String text = start
                + String.join(between, "id~name~paid", "1~\"a~b\"~2.50", "2~5'10\" tall~", "3~\"say \\\\\"é\\\\\"\"~0")
                        .replace("~", separator)
                + end;
        Path file = folder.resolve(name);
        try (OutputStream bytes = name.endsWith(".gz")
                ? new GZIPOutputStream(Files.newOutputStream(file))
                : Files.newOutputStream(file)) {
            bytes.write(text.translateEscapes().getBytes(UTF_8));
        }
        createTable(
                "id INT, name STRING, paid DECIMAL(5, 2)",
                "header 'true', enforceSchema 'false', sep '" + separator + "'");
        session.set("spark.sql.files.maxPartitionBytes", 17);
        Result result = session.compare("SELECT * FROM t").assertAllOnGpu();
        assertEquals(List.of(3L, 0L), List.of(result.total("gpuDecodedRows"), result.total("sparkDecodedRows")));
    }

    @Test
    void anOddLineGoesToSparkAloneAndAWrongHeaderFails() throws IOException {
        Files.write(
                Files.createDirectory(folder.resolve("day=1")).resolve("a.csv"),
                List.of("a,b", "1,x", "2", "3,y,z", "four,w", "5,v"));
        Files.write(Files.createDirectory(folder.resolve("day=2")).resolve("a.csv"), List.of("b,a", "x,1"));
        createTable("a INT, b STRING, day INT", "header 'true', enforceSchema 'false'");
        assertEquals(
                2,
                session.compare("SELECT * FROM t WHERE day = 1")
                        .assertOnGpuBut(3)
                        .total("gpuDecodedRows"));
        assertTrue(session.compare("SELECT * FROM t").message().contains("CSV header does not conform"));
        session.compareWithNoDevice("SELECT b FROM t WHERE day = 1");
    }

    @Test
    void hundredsOfColumnsStayOnTheGpu() throws IOException {
        Files.write(folder.resolve("a.csv"), List.of("1.5,2020-01-01 00:00:00,x,".repeat(100) + "7"));
        createTable(
                IntStream.range(0, 100)
                                .mapToObj("d%1$s DOUBLE, t%1$s TIMESTAMP, s%1$s STRING, "::formatted)
                                .collect(Collectors.joining())
                        + "n INT",
                "header 'false'");
        session.compare("SELECT * FROM t").assertAllOnGpu();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            multiLine 'true'      | the option multiLine
            encoding 'ISO-8859-1' | the option encoding
            sep '::'              | single ASCII characters
            emptyValue '-'        | the option emptyValue
            dateFormat 'G y'      | a pattern of time
            header 'perhaps'      | not valid
            """)
    void sparkKeepsItsOwnScanWithAReason(String options, String reason) throws IOException {
        Files.write(folder.resolve("a.csv"), List.of("1,2020-01-01"));
        createTable("a INT, day DATE", options);
        Result result = session.compare("SELECT a + 1, day FROM t");
        String reasons = new Reasons().generateExtendedInfo(result.nodes().get(0));
        assertTrue(reasons.contains(reason) && !result.plan().contains("csv_line"), () -> reasons + result.plan());
    }
}
