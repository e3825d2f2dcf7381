package dev.sparkwebgpu.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.compare.Detours;
import dev.sparkwebgpu.compare.Result;
import dev.sparkwebgpu.compare.Session;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The workloads themselves. The benchmark job checks the answers of all the queries. */
class TpcdsQueryTest {
    @TempDir
    Path folder;

    @Test
    void everyQueryHasItsText() {
        assertEquals(103, Workloads.named(List.of("tpcds")).size());
        TpcdsQuery.all()
                .forEach(query -> assertTrue(
                        Workload.text(TpcdsQuery.class, "/tpcds/q" + query.number() + ".sql")
                                .contains("SELECT"),
                        query::name));
    }

    @Test
    @Tag("slow")
    void operatorsAreCountedWhereTheyRan() {
        try (Session session = new Session()) {
            DataFolder data = new DataFolder(session.spark(), folder.toString(), new PrintWriter(Writer.nullWriter()));
            Supplier<Dataset<Row>> query = session.withoutPlugin(
                            () -> new TpcdsQuery("55").prepare(data, 0.01, List.of(Engine.SPARK)))
                    .get(0)
                    .query();
            session.set("spark.sql.adaptive.enabled", false);
            Result result = session.compare("ds55, with its ORDER BY", query).assertOnGpu();
            assertEquals(
                    Map.of(), OperatorCounts.of(result.nodes().subList(0, 1)).left());

            Result mixed = session.compare(
                    "SELECT " + Detours.onSpark("i_brand") + ", count(*) FROM item WHERE i_manager_id > 3 GROUP BY 1");
            assertEquals(
                    new OperatorCounts(5, Map.of(Detours.TOO_DEEP, 1)),
                    OperatorCounts.of(mixed.nodes().subList(0, 1)));
        }
    }
}
