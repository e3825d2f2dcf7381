package dev.sparkwebgpu.compare;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.storage.StorageLevel;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With {@code spark.io.encryption.enabled}, no value reaches a local file in the clear. */
class EncryptionTest {
    private static final String SECRET = "TOPSECRT";
    // As a constant column, it stands in the header of each group of packed numbers.
    private static final long SECRET_NUMBER = ByteBuffer.wrap(SECRET.getBytes(UTF_8))
            .order(ByteOrder.LITTLE_ENDIAN)
            .getLong();
    private static final Map<String, Boolean> IS_CLEAR = new ConcurrentHashMap<>();

    /** Notes for each kind of local file whether one has the secret. */
    private static long inspectFiles() {
        for (File file :
                Scala.list(SparkEnv.get().blockManager().diskBlockManager().getAllFiles())) {
            try {
                boolean isClear = Files.readString(file.toPath(), ISO_8859_1).contains(SECRET);
                Stream.of("shuffle", "temp_local", "rdd")
                        .filter(file.getName()::startsWith)
                        .forEach(kind -> IS_CLEAR.merge(kind, isClear, Boolean::logicalOr));
            } catch (IOException deletedMeanwhile) {
                // Another task has ended.
            }
        }
        return 0;
    }

    /** The run without encryption shows that the search would find the secret. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shufflesSpillsAndTheCache(boolean encrypted) throws IOException {
        IS_CLEAR.clear();
        try (Closeable ignored = Session.restartWith(Map.of("spark.io.encryption.enabled", encrypted));
                Session session = new Session()) {
            session.spark()
                    .udf()
                    .register(
                            "inspect",
                            (UDF1<Long, Long>) id -> id % 50_000 == 0 ? inspectFiles() : 0,
                            DataTypes.LongType);
            session.run("CREATE TABLE t USING parquet AS SELECT id, hash(id) % 99999 n, " + SECRET_NUMBER
                    + " secret FROM range(0, 300000, 1, 2)");
            String join =
                    "SELECT /*+ MERGE(a) */ sum(hash(a.secret, b.secret, a.n, b.n)), max(inspect(a.id)) FROM t a JOIN t b USING (id)";
            session.set(Setting.MEMORY_LIMIT.key(), "16m").set("spark.sql.adaptive.enabled", false);
            assertTrue(session.compare(
                                    join,
                                    session.withoutPlugin(() -> session.query(
                                            join.replace("MERGE", "BROADCAST").replace("inspect(a.id)", "0L"))),
                                    () -> session.spark().sql(join))
                            .assertOnGpuBut(300_000)
                            .total("spilledBytes")
                    > 0);

            Dataset<Row> cached = session.spark().table("t").persist(StorageLevel.DISK_ONLY());
            assertEquals(
                    List.of("(" + SECRET_NUMBER + ")"),
                    session.query("SELECT max(secret) FROM t").assertOnGpu().rows());
            inspectFiles();
            cached.unpersist(true);
        }
        assertEquals(Map.of("shuffle", !encrypted, "temp_local", !encrypted, "rdd", !encrypted), IS_CLEAR);
    }
}
