package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.column.ResultVector;
import dev.sparkwebgpu.runtime.column.RowBlocks;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.node.ToRowsExec;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark groups and joins rows by their bytes, so a stage's rows must have the same ones, padding and all. */
class ToRowsTest {
    @TempDir
    static Path folder;

    private final Session session = new Session();

    @BeforeAll
    static void writeTable() {
        Session.writeEdgeValues(folder.resolve("edges"), 11, 3000);
    }

    @BeforeEach
    void readTable() {
        session.view(folder.resolve("edges"));
    }

    @AfterEach
    void closeSession() {
        session.close();
    }

    private static List<String> bytesOf(Dataset<Row> query) {
        return Arrays.stream(query.queryExecution().executedPlan().executeCollect())
                .map(row -> HexFormat.of().formatHex(((UnsafeRow) row).getBytes()))
                .toList();
    }

    private void assertSameBytes(String sql) {
        List<String> expected =
                session.withoutPlugin(() -> bytesOf(session.spark().sql(sql)));
        Dataset<Row> query = session.spark().sql(sql);
        List<String> actual = bytesOf(query);
        assertFalse(expected.isEmpty());
        assertEquals(expected.size(), actual.size());
        for (int row = 0; row < expected.size(); row++) {
            assertEquals(expected.get(row), actual.get(row), "Row " + row);
        }
        Result result = session.query(() -> query).assertOnGpu();
        assertEquals(1, result.nodes(ToRowsExec.class).size(), result::plan);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM edges WHERE n % 7 != 1",
                "SELECT *, *, * FROM edges WHERE n % 7 != 1",
                "SELECT byte0, short0, bool0 FROM edges WHERE n % 7 != 1",
                "SELECT * FROM edges WHERE n % 7 != 1 ORDER BY -n",
                "SELECT /*+ REPARTITION(1) */ * FROM edges WHERE n % 7 != 1",
                "SELECT * FROM edges WHERE n % 7 != 1 UNION ALL SELECT * FROM edges"
            })
    void everyScalar(String sql) {
        assertSameBytes(sql);
    }

    @Test
    void intervals() {
        session.run(
                "CREATE TABLE spans USING parquet AS SELECT n, make_ym_interval(0, -n) m, make_dt_interval(-n) d FROM edges");
        assertSameBytes("SELECT * FROM spans WHERE n % 7 != 1");
    }

    @Test
    void rowsThatAreLargerThanABlock() {
        session.run("""
                CREATE TABLE long USING parquet AS
                SELECT n, repeat(str0, IF(n % 9 = 0, 9000, n)) a, dec4, str1 FROM edges WHERE n < 200""");
        assertSameBytes("SELECT * FROM long WHERE n % 7 != 1");
    }

    @Test
    void decimalsOfEveryLength() {
        session.run("""
                CREATE TABLE powers USING parquet AS
                SELECT n, sign * (CAST(power(2, int(n / 3)) AS DECIMAL(16)) * CAST(factor AS DECIMAL(21)) + n % 3 - 1) d
                FROM (SELECT int(id) n FROM range(0, 150, 1, 1))
                LATERAL VIEW explode(array(1BD, 1099511627776BD, 295147905179352825856BD)) AS factor
                LATERAL VIEW explode(array(1BD, -1BD)) AS sign""");
        assertSameBytes("SELECT d FROM powers WHERE n % 1000 >= 0");
    }

    @Test
    void rowsOfNoColumns() {
        Result result = session.compare(
                        "no columns",
                        () -> session.spark().table("edges").where("n % 7 = 1").select())
                .assertOnGpu();
        assertEquals(429, result.rows().size());
    }

    @Test
    void aDecimalWithTooManyDigitsIsAnError() {
        List<DataType> types = List.of(new DecimalType(20, 0));
        InternalRow row = new GenericInternalRow(new Object[] {Decimal.apply(BigDecimal.TEN.pow(20))});
        List<DataType> wider = List.of(new DecimalType(21, 0));
        try (Gatherer rows = Gatherer.ofOutputRows(wider, List.of(row).iterator());
                HostBatch batch = rows.nextOnHost(new BatchSize(1, HostMemory.PASSING_BYTES))) {
            assertThrows(
                    ArithmeticException.class,
                    () -> new RowBlocks(types)
                            .rowsOf(ResultVector.view(batch, wider))
                            .next());
        }
    }

    @Test
    void generatedCodeStillReadsTheVectors() {
        Result result = session.compare("SELECT " + Detours.onSpark("str0") + " FROM edges WHERE n % 7 = 1")
                .assertOnGpu();
        assertEquals(1, result.nodes(ColumnarToRowExec.class).size(), result::plan);
        assertEquals(List.of(), result.nodes(ToRowsExec.class), result::plan);
    }
}
