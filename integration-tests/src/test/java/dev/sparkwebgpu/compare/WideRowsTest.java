package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.env.MemorySizes;
import dev.sparkwebgpu.runtime.env.Setting;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows too wide for a batch, among ordinary ones, keep their values and their places in every kind of stage. */
@Tag("slow")
class WideRowsTest {
    private final Session session =
            new Session().set("spark.sql.autoBroadcastJoinThreshold", -1).set(Setting.BATCH_ROWS.key(), 40);

    /** With so small a heap, a row is wide from 1 MiB on. */
    @BeforeEach
    void makeTables() {
        HostMemory.use(new MemorySizes(2, 64 << 20, 1 << 30, OptionalLong.empty()));
        session.run(
                "CREATE TEMP VIEW computed AS SELECT id, repeat(string(id % 10), IF(id % 150 = 100, 1100000, 3)) t, unhex(hex(id)) b, CAST(id AS DECIMAL(20, 1)) d FROM range(0, 300, 1, 2)",
                "CREATE TEMP VIEW nested AS SELECT id, t, array(id) a FROM computed",
                "CREATE TABLE stored USING parquet AS SELECT * FROM computed");
    }

    @AfterEach
    void close() {
        session.close();
        HostMemory.use(MemorySizes.of(session.spark().sparkContext().conf()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM $ SORT BY id % 7, id",
                "SELECT * FROM $ ORDER BY id % 7, id",
                "SELECT /*+ REPARTITION(3) */ * FROM $",
                "SELECT /*+ REPARTITION(3, id) */ * FROM $",
                "SELECT *, sum(int(id)) OVER (PARTITION BY id div 70 ORDER BY id) FROM $ ORDER BY id",
                "SELECT * FROM $ JOIN range(280) USING (id)",
                "SELECT * FROM range(280) LEFT JOIN $ USING (id)",
                "SELECT /*+ BROADCAST(w) */ * FROM range(280) LEFT JOIN $ w USING (id)",
                "SELECT * FROM range(-9, 280) FULL JOIN $ USING (id)",
                "SELECT id % 4, count(*), last(t) FROM (SELECT * FROM $ DISTRIBUTE BY id % 4) GROUP BY 1 ORDER BY 1",
                "SELECT * FROM (SELECT * FROM $ ORDER BY id LIMIT 270 OFFSET 3) WHERE id % 9 > 0"
            })
    void everyStageGivesSparksRows(String query) {
        for (String table : List.of("computed", "nested", "stored")) {
            String sql = query.replace("$", table);
            // A round robin of arrays stays with Spark.
            if (!(table.equals("nested") && query.contains("REPARTITION(3)"))) {
                assertFalse(
                        session.compareInOrder(sql, () -> session.spark().sql(sql))
                                .stages()
                                .isEmpty(),
                        sql);
            }
        }
    }

    @Test
    void aShuffleCountsAWideRowOnceAndGoesOnAfterIt() {
        session.set("spark.sql.shuffle.orderIndependentChecksum.enabled", true);
        Result result = session.compare("SELECT /*+ REPARTITION(3, id) */ * FROM computed");

        assertEquals(List.of(300L, 300L), List.of(result.total("shuffleRecordsWritten"), result.total("recordsRead")));
        assertTrue(result.gpuBatches() > 0 && result.total("replaysForValues") == 2, result::plan);
    }
}
