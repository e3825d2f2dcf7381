package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.spark.SparkVersion;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet's pages against Spark's reader. Each test says which of the two decoders must have read the rows. */
class ParquetTest {
    private static final String GPU = "the GPU";
    private static final String SPARK = "Spark";
    private static final String BOTH = "both";

    private final Session session = new Session();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        session.close();
    }

    /** A format that changes nothing, as far as the plugin can know. */
    public static class OtherFormat extends ParquetFileFormat {}

    private static String decoder(Result result) {
        boolean gpu = result.total("gpuDecodedRows") > 0;
        boolean spark = result.total("sparkDecodedRows") > 0;
        return gpu && spark ? BOTH : gpu ? GPU : SPARK;
    }

    private void write(Dataset<Row> rows, String options, String... partitionColumns) {
        session.withoutPlugin(() -> {
            DataFrameWriter<Row> writer = rows.write().mode("append").partitionBy(partitionColumns);
            for (String option : options.split(" ", -1)) {
                String[] keyAndValue = option.split("=", 2);
                if (keyAndValue.length == 2) {
                    writer.option(keyAndValue[0], keyAndValue[1]);
                }
            }
            writer.parquet(folder.toString());
            return writer;
        });
    }

    private void write(String query, String options) {
        write(session.spark().sql(query), options);
    }

    private Result read(String decoder, Supplier<Dataset<Row>> rows) {
        Result result = session.compare(folder.toString(), () -> rows.get().selectExpr("*", "explode(array(1))"));
        assertEquals(decoder, decoder(result.assertOnGpu()), result::plan);
        return result;
    }

    private Dataset<Row> files() {
        return session.spark().read().parquet(folder.toString());
    }

    private Dataset<Row> files(String schema) {
        return session.spark().read().schema(schema).parquet(folder.toString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            compression=snappy                                         | TIMESTAMP_MICROS | false | 1000000
            compression=zstd parquet.enable.dictionary=false           | INT96            | false | 777
            compression=gzip parquet.dictionary.page.size=900          | TIMESTAMP_MILLIS | true  | 1000000
            compression=lz4_raw parquet.block.size=40000               | INT96            | false | 1500
            compression=none parquet.writer.version=v2                 | TIMESTAMP_MICROS | false | 333
            parquet.writer.version=v2 parquet.enable.dictionary=false  | TIMESTAMP_MILLIS | true  | 1100
            """)
    void everyFlatTypeAndListsOfThem(String options, String timestamps, boolean legacyDecimals, int batchRows) {
        session.set("spark.sql.parquet.outputTimestampType", timestamps)
                .set("spark.sql.parquet.writeLegacyFormat", legacyDecimals)
                .set(Setting.BATCH_ROWS.key(), batchRows);
        List<Row> distinct = new EdgeValues(3, false).rows(1500);
        Random random = new Random(1);
        List<Row> rows = IntStream.range(0, 3000)
                .mapToObj(row -> distinct.get(random.nextInt(Math.min(row / 4 + 1, distinct.size()))))
                .toList();
        write(
                session.spark()
                        .createDataFrame(rows, EdgeValues.SCHEMA)
                        .coalesce(1)
                        .selectExpr(
                                "*",
                                "7 required",
                                "int(NULL) nothing",
                                "IF(bool0, NULL, slice(array(int0, int1, int0), 1, abs(int(byte0)) % 4)) ints",
                                "array_repeat(double0, abs(int(byte1))) doubles",
                                "array(nvl(float0, 1F), 2F) floats",
                                "array(dec1, NULL) decimals",
                                "array(bool0, bool1) flags",
                                "array(str0, str1) strings"),
                options + " parquet.page.row.count.limit=250");
        assertEquals(3000, read(GPU, this::files).rows().size());
    }

    @ParameterizedTest
    @ValueSource(ints = {1_000_000, 777})
    void structsMapsAndListsWithinEachOther(int batchRows) {
        session.set(Setting.BATCH_ROWS.key(), batchRows);
        write("""
                SELECT id, IF(id % 5 = 0, NULL, struct(id, s, IF(id % 7 = 0, NULL, struct(n, 1.5 d)) inner)) device,
                  struct(id, array(struct(7 required))) never_null, lists, IF(id % 11 = 0, NULL, map_from_arrays(keys, lists)) tags,
                  transform(lists, (l, i) -> IF(i = id % 4, NULL, struct(l, s, map(i, struct(n)) m))) events
                FROM (SELECT id, nullif('v' || id % 9, 'v3') s, nullif(id % 6, 2) n, array_remove(sequence(0, int(id % 4)), 0) keys,
                        transform(keys, k -> IF(hash(id, k) % 5 = 0, NULL, array_repeat(nullif(hash(id, k) % 3, 1), hash(k, id) % 4))) lists
                      FROM range(0, 5000, 1, 1))""", "parquet.page.row.count.limit=300");
        read(GPU, this::files);
        read(
                GPU,
                () -> files().where("id BETWEEN 1000 AND 1100 OR id > 4950")
                        .selectExpr("device.inner.n", "events.m", "tags[2]"));
        read(GPU, () -> files("DEVICE struct<S: string, id: bigint>, absent map<int, array<struct<a: int, b: int>>>"));
        read(SPARK, () -> files("device struct<s: string, absent: int>"));
    }

    /** Pages in which Snappy finds short copies, long ones, long literals, and stretches of each. */
    @ParameterizedTest
    @EnumSource(names = {"ADAPTERS_OWN", "INVOCATIONS_128"})
    void theGpuDecompressesSnappyPagesOfNumbers(DeviceProfile profile) {
        profile.applyTo(session.spark());
        write("""
                SELECT id DIV 3 ascending, nullif(xxhash64(id) % 9999999, xxhash64(id) % 9999999 DIV 7 * 7) price,
                  IF(id % 5000 < 1900, xxhash64(id), 0) stretches, IF(id % 40 < 17, xxhash64(id), id % 300) pieces,
                  CAST(hash(id) AS DECIMAL(25, 3)) wide, timestamp_seconds(id * 7) time, int(id DIV 2) small,
                  array(id * 3, NULL, id) list
                FROM range(0, 45000, 1, 1)""", "compression=snappy parquet.enable.dictionary=false");
        Result result = session.compare(
                "sums", () -> files().selectExpr("sum(hash(ascending, price, stretches, pieces, wide, time, small))"));
        assertEquals(GPU, decoder(result.assertAllOnGpu()));
        assertTrue(
                result.total("uploadedBytes") < 45_000 * 40, () -> result.total("uploadedBytes") + " bytes were sent");
        session.set(Setting.BATCH_ROWS.key(), 30_000);
        read(GPU, () -> files().select("list", "price"));
    }

    @ParameterizedTest
    @EnumSource(names = {"ADAPTERS_OWN", "INVOCATIONS_128"})
    void theGpuDecompressesSnappyPagesOfStrings(DeviceProfile profile) {
        profile.applyTo(session.spark());
        write("""
                SELECT 'https://shop.example/item/' || hash(id) || '?from=search' url, repeat('é', id % 3) few,
                  IF(id % 7 = 0, NULL, repeat(hex(id), IF(id % 999 = 1, 900, id % 9))) uneven,
                  unhex(repeat('00', id % 11) || hex(id)) zeros, array('item ' || id, NULL, '') list
                FROM range(0, 45000, 1, 1)""", "compression=snappy parquet.enable.dictionary=false");
        read(GPU, this::files);
        Result result = session.compare("sums", () -> files().selectExpr("sum(hash(url))"));
        assertEquals(GPU, decoder(result.assertAllOnGpu()));
        assertTrue(
                result.total("uploadedBytes") < 45_000 * 25, () -> result.total("uploadedBytes") + " bytes were sent");
        session.set(Setting.BATCH_ROWS.key(), 30_000);
        read(GPU, this::files);
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "zstd"})
    void aRowGroupIsPrunedOnlyIfItsDictionaryLacksTheValue(String codec) {
        write("SELECT id % 50 * 2 n, 'value ' || n s FROM range(0, 1000, 1, 1)", "compression=" + codec);
        assertEquals(
                20,
                read(GPU, () -> files().where("n = 40 AND s = 'value 40'"))
                        .rows()
                        .size());
        assertEquals(0, session.compare("absent", () -> files().where("n = 41")).total("gpuDecodedRows"));
    }

    /** The denser nulls reach the GPU as bitmaps and the others as runs. Batches end anywhere within both. */
    @ParameterizedTest
    @ValueSource(ints = {1_000_000, 1237})
    void nullsOfEveryDensity(int batchRows) {
        write(
                IntStream.of(2, 9, 22, 150, 3000)
                        .mapToObj(("IF(hash(id, %1$d) %% %1$d = 0, NULL, id DIV 12 %% 700) few%1$d,"
                                + " IF(hash(id DIV 5, %1$d) %% %1$d = 0, id, NULL) most%1$d")::formatted)
                        .collect(Collectors.joining(", ", "SELECT ", " FROM range(0, 30011, 1, 1)")),
                "parquet.page.row.count.limit=7001");
        session.set(Setting.BATCH_ROWS.key(), batchRows);
        read(GPU, this::files);
    }

    @Test
    void aDictionaryThatOverflowsInTheMiddleOfAChunk() {
        write(
                "SELECT IF(id % 9 = 0, NULL, IF(id < 9000, id % 5, id)) n, string(n) s FROM range(0, 20000, 1, 1)",
                "parquet.dictionary.page.size=2000 parquet.page.row.count.limit=1000");
        read(GPU, this::files);
    }

    @Test
    void smallFilesShareABatchWithTheirPartitionValuesAndMissingColumns() {
        session.set("spark.sql.files.openCostInBytes", 0).set("spark.sql.files.minPartitionNum", 1);
        Dataset<Row> rows = session.spark().sql("""
                SELECT id, array(id) List, nullif(id % 3, 1) n, 'é' || id % 2 s, date'2020-01-01' day, 1.50 d
                FROM range(0, 600, 1, 2)""");
        write(rows, "", "n", "s", "day", "d");
        write(rows.drop("List").withColumnRenamed("id", "ID"), "", "n", "s", "day", "d");
        Result result = read(
                GPU,
                () -> files("id bigint, list array<bigint>, absent string, n int, s string, day date, d decimal(3,2)"));
        assertEquals(List.of(1200, 1L), List.of(result.rows().size(), result.gpuBatches()));
        assertEquals(
                1200,
                result.nodes(FileSourceScanExec.class)
                        .get(0)
                        .longMetric("numOutputRows")
                        .value());
        session.set("spark.sql.caseSensitive", true);
        read(GPU, () -> files("id bigint, list array<bigint>"));
    }

    @Test
    void fieldIds() {
        session.set("spark.sql.parquet.fieldId.read.enabled", true);
        write(session.spark().createDataFrame(List.of(RowFactory.create(1, 2)), withIds("a", 1, "b", 2)), "");
        for (StructType schema : List.of(withIds("b", 1, "renamed", 2), withIds("a", 3, "x", 1))) {
            read(GPU, () -> session.spark().read().schema(schema).parquet(folder.toString()));
        }
    }

    private static StructType withIds(String first, int firstId, String second, int secondId) {
        IntFunction<Metadata> id = number ->
                new MetadataBuilder().putLong("parquet.field.id", number).build();
        return new StructType().add(first, "int", true, id.apply(firstId)).add(second, "int", true, id.apply(secondId));
    }

    @Test
    void rowGroupsAndPagesArePrunedAndAReplayFindsItsRows() {
        write(
                "SELECT id, 'a' s, array_repeat(id, int(id % 3)) l FROM range(0, 30000, 1, 1)",
                "parquet.block.size=200000 parquet.page.size=3000");
        session.set(Setting.BATCH_ROWS.key(), 300);
        String wanted = "id BETWEEN 100 AND 200 OR id BETWEEN 15000 AND 16000 OR id > 29990";
        Result pruned = read(GPU, () -> files().where(wanted));
        long read = pruned.total("gpuDecodedRows");
        assertTrue(read < 5000, () -> read + " rows were read");
        Result replayed = session.compare(
                "replay", () -> files().where(wanted).selectExpr("*", Detours.replayedIf("id = 15500", "s")));
        assertEquals(List.of(1L, read), List.of(replayed.replayedBatches(), replayed.total("gpuDecodedRows")));
    }

    @Test
    void whatTheKernelsCannotDecodeGoesThroughSparksReader() {
        write("SELECT int(id) i, date'1500-01-01' + i day, float(id) f FROM range(0, 100, 1, 1)", "");

        read(SPARK, () -> files().selectExpr("i", "_metadata.row_index"));
        read(
                SPARK,
                () -> session.spark().read().format(OtherFormat.class.getName()).load(folder.toString()));
        session.set("spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY");
        write("SELECT int(id) i, date'1500-01-01' + i day, float(id) f FROM range(0, 100, 1, 1)", "");
        read(BOTH, this::files);
        read(GPU, () -> files("i int"));
        session.set("spark.sql.sources.useV1SourceList", "");
        read(BOTH, this::files);
    }

    /** Spark 3.5 has this mode by default, for files that Spark did not write. */
    @ParameterizedTest
    @CsvSource({
        "int32 v (DATE), -141427",
        "'int64 v (TIMESTAMP(MICROS,true))', -2208988800000000",
        "'int64 v (TIMESTAMP(MILLIS,true))', -2208988800000"
    })
    void underTheRebaseModeExceptionOnlyOldValuesAreLeftToSpark(String column, long firstCommon) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { optional " + column + "; }");
        session.set("spark.sql.parquet.datetimeRebaseModeInRead", "EXCEPTION");
        for (long earliest : List.of(firstCommon, firstCommon - 1)) {
            try (ParquetWriter<Group> file = ExampleParquetWriter.builder(new org.apache.hadoop.fs.Path(
                            folder.resolve("times.parquet").toUri()))
                    .withType(schema)
                    .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                    .build()) {
                for (long value = earliest; value < earliest + 100; value++) {
                    Group row = new SimpleGroup(schema);
                    file.write(column.contains("DATE") ? row.append("v", (int) value) : row.append("v", value));
                }
            }
            Result result = session.compare(column, () -> files().selectExpr("v", "v IS NULL"));
            if (earliest == firstCommon) {
                assertEquals(100, result.assertOnGpu().total("gpuDecodedRows"));
            } else {
                assertTrue(result.message().contains("READ_ANCIENT_DATETIME"), result::message);
            }
        }
    }

    @Test
    void aV2SourceHasItsPartitionsFiltersAndReplays() {
        write(
                session.spark().sql("SELECT id, 'a' s, array(id) l, id DIV 10000 part FROM range(0, 30000, 1, 1)"),
                "parquet.page.size=3000",
                "part");
        session.set("spark.sql.sources.useV1SourceList", "").set(Setting.BATCH_ROWS.key(), 300);
        String wanted = "part > 0 AND id BETWEEN 15000 AND 16000";
        Result pruned = read(GPU, () -> files().where(wanted));
        assertTrue(pruned.total("gpuDecodedRows") < 3000 && pruned.plan().contains("BatchScan"), pruned::plan);
        assertEquals(
                1,
                session.compare(
                                "replay",
                                () -> files().where(wanted).selectExpr("*", Detours.replayedIf("id = 15500", "s")))
                        .replayedBatches());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "parquet.enable.dictionary=false",
                "parquet.enable.dictionary=false parquet.writer.version=v2"
            })
    void widenedTypes(String options) {
        assumeTrue(SparkVersion.WIDENS_PARQUET_TYPES);
        write(
                session.spark()
                        .createDataFrame(new EdgeValues(5, false).rows(500), EdgeValues.SCHEMA)
                        .selectExpr("*", "array(struct(int0, dec0)) nested"),
                options);
        read(GPU, () -> files("""
                byte0 smallint, byte1 double, short0 int, short1 decimal(10, 0), int0 bigint, int1 decimal(38, 28), long0 decimal(20, 0), long1 decimal(25, 5),
                float0 double, date0 timestamp_ntz, dec0 decimal(9, 3), dec1 decimal(30, 2), dec2 decimal(38, 20), dec3 decimal(38, 24),
                nested array<struct<int0: double, dec0: decimal(19, 2)>>"""));
        for (String narrower : List.of("long0 int", "int0 decimal(9, 0)", "dec0 decimal(7, 3)", "long0 double")) {
            assertTrue(
                    session.compare(narrower, () -> files(narrower).selectExpr("*", "explode(array(1))"))
                            .error()
                            .isPresent(),
                    narrower);
        }
    }

    @Test
    void splitStreamsAreReadWhereSparkReadsThem() throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { optional double d; required float f; }");
        try (ParquetWriter<Group> file = ExampleParquetWriter.builder(new org.apache.hadoop.fs.Path(
                        folder.resolve("split.parquet").toUri()))
                .withType(schema)
                .withDictionaryEncoding(false)
                .withPageRowCountLimit(700)
                .withByteStreamSplitEncoding(true)
                .build()) {
            for (int row = 0; row < 3000; row++) {
                Group values = new SimpleGroup(schema).append("f", row / 7f);
                file.write(row % 5 == 0 ? values : values.append("d", Math.exp(row / 9.0)));
            }
        }
        session.set(Setting.BATCH_ROWS.key(), 1000);
        if (SparkVersion.READS_SPLIT_STREAMS) {
            read(GPU, this::files);
        } else {
            assertTrue(session.compare("split", () -> files().selectExpr("d + 1"))
                    .error()
                    .isPresent());
        }
    }

    @Test
    void damagedDeltaPagesGiveSparksRowsOrSparksError() throws IOException {
        write(
                "SELECT nullif(id * id, 4) n, int(hash(id) % 99) i, 'item ' || id * 7 s FROM range(0, 200, 1, 1)",
                "compression=none parquet.enable.dictionary=false parquet.writer.version=v2");
        compareDamaged(
                onlyFileWithoutChecksum(),
                () -> files("n bigint, i int, s binary").selectExpr("*", "explode(array(1))"),
                Integer.getInteger("sparkwebgpu.trials", 40));
    }

    @Test
    void sparksReaderTakesOverInTheMiddleOfAFile() {
        // The last page stands for more text than a batch may hold.
        write(
                "SELECT id, IF(id < 1900, 'a', repeat('b', 200000)) s FROM range(0, 2000, 1, 1)",
                "parquet.writer.version=v2 parquet.enable.dictionary=false parquet.page.row.count.limit=100");
        session.set(Setting.BATCH_ROWS.key(), 100).set(Setting.MEMORY_LIMIT.key(), "32m");
        assertEquals(
                2000,
                read(BOTH, () -> files().selectExpr("id", "length(s)")).rows().size());
    }

    @Test
    void aColumnsDefaultValue() {
        session.run(
                "CREATE TABLE t USING parquet AS SELECT 1 a",
                "ALTER TABLE t ADD COLUMN b int DEFAULT 42",
                "INSERT INTO t VALUES (2, NULL)");
        read(BOTH, () -> session.spark().table("t"));
    }

    @Test
    void damagedFilesGiveSparksRowsOrSparksError() throws IOException {
        String schema = "n bigint, s string, plain string, l array<int>, d decimal(20,2)";
        write("""
                SELECT nullif(id % 5, 2) n, 'v' || id % 3 s, string(id * 7) plain, array_repeat(int(id % 3), int(id % 4)) l,
                CAST(id AS DECIMAL(20, 2)) d FROM range(0, 40, 1, 1)""", "compression=none");
        Path file = onlyFileWithoutChecksum();
        byte[] whole = Files.readAllBytes(file);

        Supplier<Dataset<Row>> query = () -> files(schema).selectExpr("*", "explode(array(1))");
        compareDamaged(file, query, Integer.getInteger("sparkwebgpu.trials", 60));
        Files.write(file, Arrays.copyOf(whole, whole.length / 2));
        String error = session.compare("truncated", query).error().orElseThrow();
        // Spark 3.5 has no such condition.
        assertTrue(error.startsWith("FAILED_READ_FILE") || !Session.IS_SPARK_4, error);
        write("SELECT 1L n", "");
        session.set("spark.sql.files.ignoreCorruptFiles", true);
        assertEquals(1, read(SPARK, () -> files(schema)).rows().size());
    }

    @Test
    void damagedLevelsGiveSparksRowsOrSparksError() throws IOException {
        write(
                "SELECT array_repeat(struct(id % 2 = 0 a, array_repeat(true, int(id % 4)) b), int(id % 3)) l FROM range(0, 300, 1, 1)",
                "compression=none");
        compareDamaged(
                onlyFileWithoutChecksum(),
                () -> files("l array<struct<a: boolean, b: array<boolean>>>").selectExpr("*", "explode(array(1))"),
                Integer.getInteger("sparkwebgpu.trials", 40));
    }

    @ParameterizedTest
    @ValueSource(strings = {"bigint", "string"})
    void damagedSnappyPagesGiveSparksRowsOrSparksError(String type) throws IOException {
        write(
                "SELECT CAST(nullif(pmod(xxhash64(id), 999999), id) AS " + type + ") n FROM range(0, 6000, 1, 1)",
                "compression=snappy parquet.enable.dictionary=false");
        compareDamaged(
                onlyFileWithoutChecksum(),
                () -> files("n " + type).selectExpr("sum(hash(n))"),
                Integer.getInteger("sparkwebgpu.trials", 20));
    }

    /** Or else Hadoop would find any damage first. */
    private Path onlyFileWithoutChecksum() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            Path file = files.filter(path -> path.toString().endsWith(".parquet"))
                    .findFirst()
                    .orElseThrow();
            Files.delete(file.resolveSibling("." + file.getFileName() + ".crc"));
            return file;
        }
    }

    /** Flips one bit of the pages in each trial. */
    private void compareDamaged(Path file, Supplier<Dataset<Row>> query, int trials) throws IOException {
        byte[] whole = Files.readAllBytes(file);
        int footer = whole.length
                - 8
                - ByteBuffer.wrap(whole).order(ByteOrder.LITTLE_ENDIAN).getInt(whole.length - 8);
        Random random = new Random(Long.getLong("sparkwebgpu.seed", 1));
        Set<String> outcomes = new TreeSet<>();
        for (int trial = 0; trial < trials; trial++) {
            byte[] damaged = whole.clone();
            int at = 4 + random.nextInt(footer - 4);
            damaged[at] ^= (byte) (1 << random.nextInt(8));
            Files.write(file, damaged);
            Result result = session.compare("damage at " + at, query);
            outcomes.add(result.error().isPresent() ? "error" : decoder(result));
        }
        assertTrue(outcomes.containsAll(List.of("error", GPU)), outcomes::toString);
    }

    @Test
    void aFileThatHasGone() throws IOException {
        write("SELECT id FROM range(0, 10, 1, 2)", "");
        Dataset<Row> strict = files();
        Dataset<Row> lenient =
                session.spark().read().option("ignoreMissingFiles", true).parquet(folder.toString());
        Files.delete(Path.of(URI.create(strict.inputFiles()[0])));
        assertEquals(
                Optional.of(Session.IS_SPARK_4 ? "FAILED_READ_FILE.FILE_NOT_EXIST" : "_LEGACY_ERROR_TEMP_2055"),
                session.compare("gone", () -> strict.selectExpr("id + 1")).error());
        assertEquals(5, read(GPU, () -> lenient).rows().size());
    }

    @Test
    @EnabledIfSystemProperty(named = "sparkwebgpu.data", matches = ".+")
    void filesOfOtherWriters() throws IOException {
        Map<String, Set<String>> byDecoder = new TreeMap<>();
        try (Stream<Path> tree = Files.walk(Path.of(System.getProperty("sparkwebgpu.data"), "parquet-testing"))) {
            for (Path file :
                    tree.filter(path -> path.toString().endsWith(".parquet")).toList()) {
                Result result = session.compare(
                        file.toString(),
                        () -> session.spark().read().parquet(file.toString()).selectExpr("*", "explode(array(1))"));
                byDecoder
                        .computeIfAbsent(
                                result.rows().isEmpty() ? "nobody" : decoder(result.assertAllOnGpu()),
                                key -> new TreeSet<>())
                        .add(file.getFileName().toString().replace(".parquet", ""));
            }
        }
        // Lists that are not in one of Spark's own forms.
        Predicate<String> sparks = name ->
                name.matches("repeated_.*|old_list_structure") || (Session.IS_SPARK_4 && name.equals("null_list"));
        assertTrue(byDecoder.get(SPARK).stream().allMatch(sparks), byDecoder::toString);
        assertTrue(byDecoder.get(GPU).stream().noneMatch(sparks), byDecoder::toString);
        assertEquals(Set.of(GPU, SPARK, "nobody"), byDecoder.keySet());
    }
}
