package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.benchmark.BatchCounts;
import dev.sparkwebgpu.benchmark.PlanRecorder;
import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.spark.SparkVersion;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** Iceberg's and Delta's own runtimes beside the plugin. Each change is made to one table with it, and to another without. */
@Tag("checkout")
@Tag("slow")
class TableFormatsTest {
    private static final List<String> CHANGES = List.of(
            """
            INSERT INTO %s SELECT id, int(id % 3), nullif('name ' || id % 17, 'name 3'), id * 0.25, timestamp_seconds(id * 3600)
            FROM range(0, 3000, 1, 2) WHERE id % 11 <> 0""",
            "DELETE FROM %s WHERE id % 7 = 1",
            "UPDATE %s SET amount = amount * 2, name = upper(name) WHERE id % 5 = 2",
            "ALTER TABLE %s RENAME COLUMN name TO label",
            """
            MERGE INTO %s t USING (SELECT id % 900 * 4 k, sum(id) total FROM range(0, 2000, 1, 2) GROUP BY 1) s ON t.id = s.k
            WHEN MATCHED AND total % 3 = 0 THEN DELETE
            WHEN MATCHED THEN UPDATE SET amount = amount + total
            WHEN NOT MATCHED THEN INSERT (id, part, label, amount, at) VALUES (k, int(k % 3), 'new', total, NULL)""");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"2, copy-on-write", "2, merge-on-read", "3, merge-on-read"})
    void iceberg(int version, String mode) throws ReflectiveOperationException {
        try (Session session = sessionWith("org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")) {
            session.set("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
                    .set("spark.sql.catalog.lake.type", "hadoop")
                    .set("spark.sql.catalog.lake.warehouse", folder);
            Result read = changeAndRead(session, "lake.db.", """
                    USING iceberg PARTITIONED BY (part) TBLPROPERTIES ('format-version' = '%1$d',
                      'write.delete.mode' = '%2$s', 'write.update.mode' = '%2$s', 'write.merge.mode' = '%2$s')""".formatted(version, mode));
            assertTrue(read.total("gpuDecodedRows") > 0, read::plan);
            assertEquals(
                    mode.equals("merge-on-read"),
                    read.total("sparkDecodedRows") > 0,
                    "Only Iceberg's reader knows a file's deleted rows");
        }
    }

    @Test
    void icebergsColumnsAreFoundByIdAndItsReaderTakesOver() throws ReflectiveOperationException {
        try (Session session = sessionWith("org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")) {
            session.set("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
                    .set("spark.sql.catalog.lake.type", "hadoop")
                    .set("spark.sql.catalog.lake.warehouse", folder);
            session.run(
                    """
                    CREATE TABLE lake.db.t USING iceberg TBLPROPERTIES ('write.parquet.row-group-size-bytes' = 9000) AS
                    SELECT int(id) id, 'a' s, id % 7 x, struct(id * 2 a, array(struct(id b)) l) nested, date'1500-01-01' day FROM range(0, 5000, 1, 1)""",
                    "ALTER TABLE lake.db.t RENAME COLUMN x TO y",
                    "ALTER TABLE lake.db.t RENAME COLUMN nested.a TO c",
                    "ALTER TABLE lake.db.t ALTER COLUMN id TYPE "
                            + (SparkVersion.WIDENS_PARQUET_TYPES ? "bigint" : "int"),
                    "ALTER TABLE lake.db.t ADD COLUMN x bigint");
            session.set(Setting.BATCH_ROWS.key(), 700);
            Map<String, Long> decoded = Map.of(
                    "SELECT id + y, nested, day FROM lake.db.t",
                    5000L,
                    "SELECT id, " + Detours.replayedIf("id = 4500", "s") + " FROM lake.db.t WHERE id > 4000",
                    5000L,
                    "SELECT id + 1, x FROM lake.db.t",
                    0L,
                    "SELECT id + _pos FROM lake.db.t",
                    0L,
                    "SELECT y FROM lake.db.t WHERE 9000 DIV id > 1 AND id > 4000",
                    0L);
            decoded.forEach((sql, rows) -> {
                Result result = session.compare(sql);
                assertEquals(
                        List.of("", rows), List.of(result.message(), result.total("gpuDecodedRows")), result::plan);
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"name, true", "id, false"})
    void delta(String mapping, boolean hasDeletionVectors) throws ReflectiveOperationException {
        try (Session session = sessionWith("io.delta.sql.DeltaSparkSessionExtension")) {
            session.set("spark.databricks.delta.snapshotPartitions", 1);
            Result read = changeAndRead(session, "", """
                    USING delta PARTITIONED BY (part)
                    TBLPROPERTIES ('delta.columnMapping.mode' = '%s', 'delta.enableDeletionVectors' = '%s')""".formatted(mapping, hasDeletionVectors));
            assertEquals(
                    List.of(!hasDeletionVectors, 0L),
                    List.of(read.total("gpuDecodedRows") > 0, read.total("sparkDecodedRows")),
                    read::plan);
        }
    }

    @SuppressWarnings("unchecked")
    private static Session sessionWith(String extensions) throws ReflectiveOperationException {
        return Session.with(
                (Function1<SparkSessionExtensions, BoxedUnit>) Class.forName(extensions)
                        .asSubclass(Function1.class)
                        .getConstructor()
                        .newInstance(),
                extensions.contains("delta")
                        ? Map.of("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                        : Map.of());
    }

    private static Result changeAndRead(Session session, String prefix, String format) {
        String ours = prefix + "ours";
        String sparks = prefix + "sparks";
        for (String table : List.of(ours, sparks)) {
            session.run("CREATE TABLE " + table
                    + " (id bigint, part int, name string, amount decimal(12, 2), at timestamp) " + format);
        }
        for (String change : CHANGES) {
            session.run(change.replace("%s", sparks));
            try (PlanRecorder recorder = new PlanRecorder(session.spark())) {
                Result changed = session.query(change.replace("%s", ours));
                assertEquals(Optional.empty(), changed.error(), changed::message);
                if (change.startsWith("MERGE")) {
                    assertTrue(BatchCounts.of(recorder.plans()).gpu() > 0, "The MERGE ran on the GPU");
                }
            }
        }
        Function<String, List<String>> contents = table -> session.withoutPlugin(
                () -> session.query("SELECT * FROM " + table + " ORDER BY id").rows());
        assertEquals(contents.apply(sparks), contents.apply(ours));
        assertTrue(contents.apply(ours).size() > 2000);

        Result read = session.compare("""
                SELECT a.part, a.label, count(*), sum(a.amount * 2), max(b.at) FROM %1$s a JOIN %1$s b ON a.id = b.id + 2
                WHERE a.amount > 10 GROUP BY ALL ORDER BY ALL""".formatted(ours));
        assertEquals(List.of(), read.assertOnGpu().nodes(BaseJoinExec.class), read::plan);
        assertEquals(List.of(), read.nodes(BaseAggregateExec.class), read::plan);
        return read;
    }
}
