package dev.sparkwebgpu.compare;

import com.google.common.collect.Iterators;
import dev.sparkwebgpu.runtime.env.Setting;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded structs of every flat type as the keys of each kind of operator. */
@Tag("slow")
class StructKeysTest {
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 18);
    private static final int STRUCTS = Integer.getInteger("sparkwebgpu.structs", 4);
    private static final List<String> QUERIES = List.of(
            "SELECT k, count(*), min(n) FROM t GROUP BY k",
            "SELECT n FROM t ORDER BY k %s, n",
            "SELECT n, hash(k), xxhash64(k), k < o, k >= o, k = o, k <=> o FROM t",
            "SELECT /*+ BROADCAST(b) */ a.n, b.n FROM t a LEFT JOIN t b ON a.k = b.o",
            "SELECT /*+ SHUFFLE_HASH(b) */ a.n, b.n FROM t a JOIN t b ON a.k = b.o",
            "SELECT n, dense_rank() OVER (PARTITION BY k ORDER BY o %s) r FROM t ORDER BY n");

    @Test
    void everyOperatorAgreesWithSpark(@TempDir Path folder) {
        Session.writeEdgeValues(folder.resolve("edges"), SEED, 300);
        Random random = new Random(SEED);
        List<String> columns = new ArrayList<>(List.of(EdgeValues.SCHEMA.fieldNames()));
        Collections.shuffle(columns, random);
        Iterator<String> fields = Iterators.cycle(columns);
        try (Session session = new Session().set(Setting.BATCH_ROWS.key(), 128)) {
            session.view(folder.resolve("edges"));
            for (int number = 0; number < STRUCTS; number++) {
                String struct =
                        "IF(n %% 13 = 0, NULL, named_struct('a', %s, 'b', IF(n %% 3 = 0, NULL, struct(%s, %s))))"
                                .formatted(fields.next(), fields.next(), fields.next());
                session.run(
                        "DROP TABLE IF EXISTS t",
                        "CREATE TABLE t USING parquet AS SELECT n, k, lag(k, 7) OVER (ORDER BY k, n) o FROM (SELECT n, "
                                + struct + " k FROM edges)");
                String order = (random.nextBoolean() ? "ASC" : "DESC")
                        + (random.nextBoolean() ? " NULLS FIRST" : " NULLS LAST");
                QUERIES.forEach(
                        query -> session.compare(query.replace("%s", order)).assertAllOnGpu());
            }
            session.compareWithNoDevice("SELECT k, count(*) FROM t GROUP BY k ORDER BY k");
        }
    }
}
