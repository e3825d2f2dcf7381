package dev.sparkwebgpu.table;

import static dev.sparkwebgpu.table.Errors.assertInvalid;
import static dev.sparkwebgpu.table.Errors.assertRejected;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.WebGpu;
import dev.sparkwebgpu.compare.DeviceProfile;
import dev.sparkwebgpu.compare.Result;
import dev.sparkwebgpu.compare.Session;
import dev.sparkwebgpu.functions.kernel.WebGpuKernelExec;
import dev.sparkwebgpu.kernels.device.Limit;
import dev.sparkwebgpu.kernels.shader.reflect.WgslReflection;
import dev.sparkwebgpu.runtime.env.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class UserKernelsTest {
    private static final String EXAMPLE = """
            @group(0) @binding(0) var<uniform> row_count: u32;
            @group(0) @binding(1) var<storage, read> gain: array<f32>;
            @group(0) @binding(2) var<storage, read> samples: array<f32>;
            @group(0) @binding(3) var<storage, read> samples_offsets: array<u32>;
            @group(0) @binding(4) var<storage, read_write> scaled: array<f32>;
            @group(0) @binding(5) var<storage, read_write> peak: array<f32>;

            @compute @workgroup_size(64)
            fn main(@builtin(global_invocation_id) id: vec3u) {
                let row = id.x;
                if (row >= row_count) { return; }
                for (var i = samples_offsets[row]; i < samples_offsets[row + 1]; i++) {
                    scaled[i] = samples[i] * gain[row];
                    peak[row] = max(peak[row], abs(scaled[i]));
                }
            }
            """;
    private static final String EXAMPLE_TABLE = """
            CREATE TEMP VIEW clips AS VALUES
              ('a', 2.0F, array(1.0F, -3.0F, 0.5F)),
              ('b', NULL, array(1.0F)),
              ('c', 0.5F, array(8.0F, 2.0F)) AS (name, gain, samples)""";
    private static final String EXAMPLE_SCHEMA = "name STRING, scaled ARRAY<FLOAT>, peak FLOAT";
    private static final String CALL = "SELECT * FROM webgpu_kernel(TABLE(clips), :wgsl, :schema)";

    private final Session session = new Session();

    @AfterEach
    void close() {
        session.close();
    }

    /** Declares each of {@code "read x: array<i32>"} and the like, and runs the body for each {@code row}. */
    private static String kernel(String workgroup, String body, String... bindings) {
        StringBuilder wgsl = new StringBuilder("@group(0) @binding(0) var<uniform> row_count: u32;\n");
        for (int at = 0; at < bindings.length; at++) {
            wgsl.append("@group(0) @binding(%d) var<storage, %s;\n"
                    .formatted(at + 1, bindings[at].replaceFirst(" ", "> ")));
        }
        return wgsl + "@compute @workgroup_size(" + workgroup + ") fn main(@builtin(global_invocation_id) id: vec3u) {"
                + " let row = id.x; if (row >= row_count) { return; }\n" + body + "\n}";
    }

    private static Result run(Session session, String input, String wgsl, String schema) {
        return session.query(() -> WebGpu.kernel(session.spark().sql(input), wgsl, schema));
    }

    private static Result assertGives(
            Session session, String input, String wgsl, String schema, String expectedColumns) {
        Result expected =
                session.withoutPlugin(() -> session.query("SELECT " + expectedColumns + " FROM (" + input + ")"));
        assertFalse(expected.rows().isEmpty(), expected.message());
        Result result = run(session, input, wgsl, schema);
        assertEquals(expected.rows(), result.rows(), result.message());
        assertTrue(dispatches(result) > 0);
        return result;
    }

    private static long dispatches(Result result) {
        return result.nodes(WebGpuKernelExec.class)
                .get(0)
                .metrics()
                .apply("gpuBatches")
                .value();
    }

    @Test
    void runsTheExample() {
        session.run(EXAMPLE_TABLE);
        List<String> expected = List.of("('a', [2.0, -6.0, 1.0], 6.0)", "('b', null, null)", "('c', [4.0, 1.0], 4.0)");
        Map<String, Object> arguments = Map.of("wgsl", EXAMPLE, "schema", EXAMPLE_SCHEMA);
        assertEquals(
                expected,
                session.query(() -> session.spark().sql(CALL, arguments))
                        .assertOnGpu()
                        .rows());
        assertEquals(
                expected,
                run(session, "TABLE clips", EXAMPLE, EXAMPLE_SCHEMA)
                        .assertOnGpu()
                        .rows());
    }

    @Test
    @Tag("checkout")
    void theManualShowsThatExample() throws IOException {
        Path page = Path.of("docs/user-kernels.md");
        String manual =
                Files.readString(Files.exists(page) ? page : Path.of("..").resolve(page));
        for (String part : List.of(EXAMPLE, EXAMPLE_TABLE, EXAMPLE_SCHEMA, CALL)) {
            assertTrue(manual.contains(part), part);
        }
    }

    @ParameterizedTest
    @EnumSource(DeviceProfile.class)
    void keepsOrderAndNullsOverManyBatches(DeviceProfile profile) {
        try (Session limited = new Session(profile).set(Setting.BATCH_ROWS.key(), 100)) {
            String input = """
                    SELECT string(id) AS name, if(id % 7 = 0 OR id BETWEEN 100 AND 299, NULL, float(id % 5)) AS gain,
                      if(id % 13 = 0, NULL, transform(array_repeat(0, int(id % 4)),
                        (x, j) -> if(id % 17 = j, NULL, float(hash(id, j) % 999)))) AS samples
                    FROM range(0, 1000, 1, 2)""";
            String whole = "gain IS NOT NULL AND forall(samples, x -> x IS NOT NULL)";
            Result result = assertGives(
                    limited,
                    input,
                    EXAMPLE.replace("gain[row]", "(gain[row] + 1)"),
                    EXAMPLE_SCHEMA,
                    "name, if(%1$s, transform(samples, x -> x * (gain + 1F)), NULL),".formatted(whole)
                            + "if(%s, aggregate(samples, 0F, (top, x) -> greatest(top, abs(x * (gain + 1F)))), NULL)"
                                    .formatted(whole));
            assertEquals(8, dispatches(result));
        }
    }

    @Test
    void bindsWideNumbersAndArraysOfFixedLength() {
        String wgsl = kernel(
                "32",
                "sum[row] = big[row] + i64(pair[row].y); three[row] = array(real[row], -real[row], f64(pair[row].x));",
                "read big: array<i64>",
                "read real: array<f64>",
                "read pair: array<vec2i>",
                "read_write three: array<array<f64, 3>>",
                "read_write sum: array<i64>");
        assertGives(
                session,
                "SELECT xxhash64(id) DIV 2 AS big, (id + 1) / 3 AS REAL, array(hash(id), int(-id)) AS pair FROM range(77)",
                wgsl,
                "sum BIGINT, three ARRAY<DOUBLE>",
                "big + pair[1], array(real, -real, pair[0])");
    }

    @Test
    void updatesInPlaceAndCopiesColumnsOfAnyType() {
        String wgsl = kernel("1", "x[row] *= 2;", "read_write x: array<i32>");
        assertGives(
                session,
                "SELECT int(id) AS x, map('k', id) AS `a map`, struct(id, 1.5) AS s, 'unread' AS u FROM range(9)",
                wgsl,
                "s STRUCT<id: BIGINT, col2: DECIMAL(2, 1)>, x INT, `a map` MAP<STRING, BIGINT>",
                "s, x * 2, `a map`");
    }

    @Test
    void givesEachRowAWorkgroupAndSplitsAtTheGridsLimit() {
        session.set(Setting.keyOf(Limit.WORKGROUPS_PER_DIMENSION), 50);
        String wgsl = kernel(
                "1, 8",
                "atomicAdd(&total[row], cells[row][id.y]);",
                "read cells: array<array<i32, 8>>",
                "read_write total: array<atomic<i32>>");
        Result result = assertGives(
                session,
                "SELECT sequence(int(id), int(id) + 7) AS cells FROM range(0, 120, 1, 1)",
                wgsl,
                "total INT",
                "8 * cells[0] + 28");
        assertEquals(3, dispatches(result));
    }

    @Test
    void needsNoInputAndTakesEmptyArrays() {
        assertGives(
                session,
                "SELECT id FROM range(5)",
                kernel("4", "y[row] = 7;", "read_write y: array<i32>"),
                "y INT",
                "7");
        assertGives(
                session,
                "SELECT array_repeat(id, 0) AS v FROM range(5)",
                kernel("4", "", "read_write v: array<u64>"),
                "v ARRAY<BIGINT>",
                "v");
    }

    @Test
    void splitsABatchThatDoesNotFitAndReportsARowThatCannot() {
        session.set(Setting.MEMORY_LIMIT.key(), "64k");
        String wgsl = kernel(
                "4",
                "n[row] = v_offsets[row + 1] - v_offsets[row];",
                "read v_offsets: array<u32>",
                "read v: array<i32>",
                "read_write n: array<u32>");
        session.run(
                "CREATE TABLE skewed USING parquet AS SELECT array_repeat(1, if(id < 9, 1, 1000)) AS v FROM range(0, 90, 1, 1)");
        assertGives(session, "TABLE skewed", wgsl, "n INT", "size(v)");
        assertInvalid(
                run(session, "SELECT array_repeat(1, 20000) AS v", wgsl, "n INT"),
                "table",
                "one row is too large for the device");
    }

    @Test
    void differentKernelsAreNotReusedForEachOther() {
        Dataset<Row> input = session.spark().sql("SELECT int(id) AS x FROM range(1, 3)");
        Function<String, Dataset<Row>> shuffled =
                body -> WebGpu.kernel(input, kernel("1", body, "read_write x: array<i32>"), "x INT")
                        .repartition(1);
        Result result = session.query(() -> shuffled.apply("x[row] *= 10;")
                .union(shuffled.apply("x[row] *= 100;"))
                .sort("x"));
        assertEquals(
                List.of("(10)", "(20)", "(100)", "(200)"), result.assertOnGpu().rows());
    }

    @Test
    void reportsMistakesThatNeedTheDeviceOrTheData() {
        String input = "SELECT array(1, 2) AS v";
        String output = "read_write y: array<i32>";
        assertInvalid(
                run(session, input, kernel("1", "y[row] = 1.5f;", output), "y INT"),
                "wgsl",
                "line 4: automatic conversions");
        assertInvalid(
                run(session, input, kernel("64, 64", "", output), "y INT"),
                "wgsl",
                "line 3: The kernel webgpu_kernel needs 4096, but maxComputeInvocationsPerWorkgroup is");
        assertInvalid(
                run(session, input, kernel("1", "", "read v: array<vec4i>", output), "y INT"),
                "wgsl",
                "line 2: 'v' is declared with 4 elements in each row, but a row has 2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '"', textBlock = """
        y[row] = 1    # y INT             # wgsl          # line 4: expected ';' but found '}'
        ""            # y FLOAT           # wgsl          # line 2: 'y' is array<i32>, but a column of FLOAT needs array<f32>
        ""            # y INT, z INT      # output_schema # 'z' is neither a read_write binding of the kernel nor a column
        ""            # y INT, id INT     # output_schema # 'id' is copied from the table, where it is BIGINT and not INT
        ""            # y INT,, z         # output_schema # 'y INT,, z' is not a list of columns
        """)
    void rejectsMistakesAtAnalysis(String body, String schema, String argument, String cause) {
        assertRejected(session, sql(kernel("1", body, "read_write y: array<i32>"), schema), argument, cause);
    }

    @Test
    void rejectsSourcesThatWouldKillTheCompiler() {
        String output = "read_write y: array<i32>";
        Map.of(
                        "y[0] = y[0]" + " + y[1]".repeat(5000) + ";",
                        "line 4: an expression chains more than 256",
                        "if row == 0 {}" + " else if row == 1 {}".repeat(2000),
                        "line 4: more than 256 else-if arms",
                        "{".repeat(5000) + "}".repeat(5000),
                        "line 4: blocks, brackets and prefix operators are nested",
                        " ".repeat(WgslReflection.MAX_SOURCE_CHARS),
                        "and the limit is 1048576")
                .forEach((body, cause) ->
                        assertInvalid(run(session, "SELECT 1", kernel("1", body, output), "y INT"), "wgsl", cause));
    }

    @Test
    void failsClearlyWithNoDevice() {
        String sql = sql(kernel("1", "", "read_write y: array<i32>"), "y INT");
        String disabled = session.withoutPlugin(() -> session.query(sql)).message();
        assertTrue(disabled.contains("webgpu_kernel has no CPU form, and spark.webgpu.enabled is false"), disabled);
        session.set(Setting.ADAPTER.key(), "no such adapter");
        String message = assertThrows(
                        SparkException.class, () -> session.spark().sql(sql).collect())
                .getMessage();
        assertTrue(message.contains("webgpu_kernel has no CPU form, and this executor has no WebGPU device"), message);
        assertTrue(message.contains("no such adapter"), message);
    }

    private static String sql(String wgsl, String schema) {
        return "SELECT * FROM webgpu_kernel(TABLE(SELECT * FROM range(3)), '" + wgsl + "', '" + schema + "')";
    }
}
