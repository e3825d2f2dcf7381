package dev.sparkwebgpu.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Input;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.expr.json.JsonPath;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** The functions that read and write JSON. {@code -Dsparkwebgpu.rows=N} tries more documents. */
class JsonTest {
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 1);
    private static final int ROWS = Integer.getInteger("sparkwebgpu.rows", 600);
    private static final StructType DOCUMENTS = StructType.fromDDL("doc BINARY");

    private static final List<String> PATHS = Stream.concat(
                    Stream.of("$.a", "$.b.a", "$[\\'é\\']", "$.a[1]", "$[0].🦊", "$.a[*].b", "$[0][*]")
                            .map(path -> "get_json_object(string(doc), '" + path + "')"),
                    Stream.of("json_array_length(string(doc))", "(array_join(json_object_keys(string(doc)), '|'))"))
            .toList();

    private final JsonDocuments documents = new JsonDocuments(SEED);

    /** The damaged documents go through the same kernels, since compiling those takes most of the time. */
    private void compare(Session session, Supplier<String> document, List<String> expressions, int validPerDamaged) {
        RowByRow valid = new RowByRow(session, rows(ROWS, () -> document.get().getBytes(UTF_8)), DOCUMENTS);
        valid.check(expressions);
        valid.assertAgreementWithoutDoubt(false);
        List<Row> mixed = new ArrayList<>(rows(ROWS / validPerDamaged, () -> documents.damaged(document.get())));
        mixed.addAll(rows(ROWS, () -> document.get().getBytes(UTF_8)));
        RowByRow damaged = new RowByRow(session, mixed, DOCUMENTS);
        damaged.check(expressions);
        damaged.assertAgreement(false);
    }

    private static List<Row> rows(int count, Supplier<byte[]> document) {
        return Stream.generate(() -> RowFactory.create(document.get()))
                .limit(count)
                .toList();
    }

    @Test
    void pathsSelectWhatSparkSelects() {
        try (Session session = new Session()) {
            compare(session, documents::free, PATHS, 2);
        }
    }

    @Test
    void aWholeDocumentIsWrittenAgainAsJacksonWritesIt() {
        try (Session session = new Session()) {
            compare(session, documents::free, List.of("get_json_object(' ' || string(doc), '$')"), 12);
        }
    }

    @Test
    void indexesThatOutgrowTheHeapAreMadeForFewerRowsAtATime() {
        try (Session session = new Session()) {
            session.run("CREATE TABLE t USING parquet AS SELECT concat('{\"a\": [', repeat('1, ', int(id % 400)),"
                    + " id, '.50], \"b\": 2}') j FROM range(0, 1500, 1, 1)");
            session.compare("SELECT get_json_object(j, '$.a') FROM t").assertAllOnGpu();
        }
    }

    @Test
    void pathsOverOneDocumentShareItsScan() {
        Expr document = (Expr) Input.at(Primitive.STRING, 0, Position.ROW);
        List<Expr> fields = Stream.of("a", "b", "c", "d", "e", "f")
                .map(name -> JsonPath.ROOT.member(name).textIn(document))
                .toList();
        List<KernelSource> kernels = SelectProgram.of(
                        new SelectPlan(List.of(Primitive.STRING), List.of(), Output.allOf(fields)))
                .kernels();
        Pattern scan = Pattern.compile("= i32\\(json_scan\\(");
        assertEquals(
                1,
                kernels.stream()
                        .flatMap(kernel -> scan.matcher(kernel.wgsl()).results())
                        .count());
    }

    @Test
    void structsAreReadByTheirSchema() {
        compareParts(
                "STRUCT<a: TINYINT, b: BIGINT, `é`: STRING, c: STRUCT<a: BOOLEAN, d: DOUBLE, e: DECIMAL(5, 2)>>",
                " IS NULL",
                ".a",
                ".b",
                ".`é`",
                ".c IS NULL",
                ".c.a",
                ".c.d",
                ".c.e");
    }

    @Test
    void arraysAreReadByTheirSchema() {
        compareParts(
                "ARRAY<STRUCT<t: TIMESTAMP, n: TIMESTAMP_NTZ, d: DATE, f: ARRAY<FLOAT>, m: DECIMAL(38, 10)>>",
                " IS NULL",
                "[0].t",
                "[1].n",
                "[0].d",
                "[0].f[1]",
                "[2].m");
    }

    private void compareParts(String schema, String... parts) {
        try (Session session = new Session()
                .set("spark.sql.session.timeZone", "America/New_York")
                .set("spark.sql.ansi.enabled", false)
                // Otherwise each part gets a schema of its own.
                .set("spark.sql.optimizer.enableJsonExpressionOptimization", false)) {
            DataType type = DataType.fromDDL(schema);
            List<String> expressions = Stream.of(parts)
                    .map(part -> "from_json(string(doc), '" + schema + "')" + part)
                    .toList();
            compare(session, () -> documents.of(type), expressions, 10);
        }
    }

    @Test
    void valuesAreWrittenAsSparkWritesThem() {
        try (Session session = new Session().set("spark.sql.session.timeZone", "America/New_York")) {
            RowByRow comparison = new RowByRow(session, new EdgeValues(SEED, false).rows(ROWS));
            comparison.check(List.of(
                    "to_json(struct(bool0, byte0, long0, dec0, try_cast(dec6 AS decimal(9, 9)) tiny, date0))",
                    "to_json(struct(ts0, ntz0))",
                    "to_json(named_struct('a\\\"\\n\\u001fé', str0 || str1, 'in', if(bool0, struct(int0), null)))",
                    "to_json(array(array(double0, null), if(bool0, array(double1), null), array()))",
                    "to_json(array(struct(float0), null))"));
            comparison.assertAgreement(false);
        }
    }
}
