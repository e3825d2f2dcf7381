package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sparkwebgpu.runtime.env.Setting;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code dropDuplicates} and DISTINCT, which Spark plans as aggregates. */
class DistinctTest {
    @TempDir
    static Path folder;

    // Spark's radix sort moves null keys, and with them the row that is first.
    private final Session session = new Session().set("spark.sql.sort.enableRadixSort", false);

    @BeforeAll
    static void writeTable() {
        Session.writeEdgeValues(folder.resolve("t"), Long.getLong("sparkwebgpu.seed", 53), 1500);
    }

    @AfterEach
    void close() {
        session.close();
    }

    private void compare(UnaryOperator<Dataset<Row>> query) {
        Result result = session.compare(
                        "Without duplicates",
                        () -> query.apply(session.spark()
                                .read()
                                .parquet(folder.resolve("t").toString())))
                .assertAllOnGpu();
        assertEquals(List.of(), result.nodes(BaseAggregateExec.class), result::plan);
        assertEquals(List.of(), result.nodes(SortExec.class), result::plan);
    }

    @Test
    void wholeRowsOfEveryType() {
        session.set(Setting.BATCH_ROWS.key(), 400);
        compare(rows -> rows.union(rows)
                .select(
                        "bool0", "byte0", "short0", "int0", "long0", "float0", "double0", "dec1", "dec4", "str0",
                        "bin0", "date0", "ts0", "ntz0")
                .dropDuplicates());
    }

    @ParameterizedTest
    @CsvSource({"str0, 4m", "float0 bool0, 1g"})
    void theFirstRowOfSomeColumnsIsKept(String keys, String budget) {
        session.set(Setting.MEMORY_LIMIT.key(), budget).set(Setting.BATCH_ROWS.key(), 400);
        compare(rows ->
                rows.select("n", "bool0", "float0", "dec4", "str0", "str1").dropDuplicates(keys.split(" ", -1)));
    }

    @Test
    void distinctValuesAndCounts() {
        compare(rows -> rows.select("str0", "double0").distinct());
        compare(rows -> rows.selectExpr("count(DISTINCT str0)", "count(DISTINCT double0, bool0)"));
    }
}
