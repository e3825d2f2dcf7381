package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every kind of input reaches a stage unchanged. */
class SourcesTest {
    private static final String QUERY = "SELECT *, int0 & 1 FROM t WHERE byte0 IS NULL OR byte0 > -50";

    @ParameterizedTest
    @CsvSource({
        "parquet, spark.sql.parquet.enableVectorizedReader, true",
        "parquet, spark.sql.parquet.enableVectorizedReader, false",
        "parquet, spark.sql.columnVector.offheap.enabled, true",
        "parquet, spark.sql.sources.useV1SourceList, ''",
        "orc, spark.sql.orc.enableVectorizedReader, true",
        "json, spark.sql.codegen.wholeStage, true",
        "csv, spark.sql.codegen.wholeStage, false"
    })
    void files(String format, String key, String value, @TempDir Path folder) {
        try (Session session =
                new Session().set(key, value).set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")) {
            Dataset<Row> data = edgeRows(session);
            data = format.equals("csv")
                    ? data.drop("bin0", "bin1")
                    : data.withColumn("list", functions.expr("array(struct(dec1, str0), NULL)"));
            Dataset<Row> written = data;
            session.withoutPlugin(() -> {
                written.write()
                        .mode("overwrite")
                        .partitionBy("bool1")
                        .format(format)
                        .save(folder.toString());
                return written;
            });
            session.spark()
                    .read()
                    .schema(data.schema().add("missing", "double"))
                    // This keeps CSV with Spark's parser, whose rows are the subject here.
                    .option("multiLine", format.equals("csv"))
                    .format(format)
                    .load(folder.toString())
                    .createOrReplaceTempView("t");
            session.compare(QUERY).assertAllOnGpu();
        }
    }

    @Test
    void stagesFeedAWriteACacheAndTypedCode() {
        try (Session session = new Session()) {
            session.run("CREATE TABLE t USING parquet AS SELECT id FROM range(0, 5000, 1, 2)");
            String select = "SELECT id * 2 twice, id % 3 part, array(id) list FROM t WHERE id % 5 = 0";
            session.spark().sql("CREATE TABLE written USING parquet PARTITIONED BY (part) AS " + select);
            List<String> expected =
                    session.compare(select + " ORDER BY 1").assertAllOnGpu().rows();
            assertEquals(
                    expected,
                    session.query("SELECT twice, part, list FROM written ORDER BY 1")
                            .rows());

            Dataset<Row> cached = session.spark().sql(select).cache();
            assertEquals(expected, session.query(() -> cached.orderBy("twice")).rows());
            cached.unpersist(true);
            assertEquals(
                    1000,
                    session.spark()
                            .sql(select)
                            .drop("list")
                            .javaRDD()
                            .map(row -> row.getLong(0))
                            .distinct()
                            .count());
        }
    }

    private static Dataset<Row> edgeRows(Session session) {
        Dataset<Row> local = session.spark().createDataFrame(new EdgeValues(7, false).rows(5000), EdgeValues.SCHEMA);
        return session.spark().createDataFrame(local.javaRDD(), EdgeValues.SCHEMA);
    }
}
