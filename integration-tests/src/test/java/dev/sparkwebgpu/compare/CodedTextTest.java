package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.bridge.BatchPartitioner;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.KryoColumn;
import dev.sparkwebgpu.bridge.PartsDownload;
import dev.sparkwebgpu.bridge.RowChecksum;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Lease;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.pack.TextCoder;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.env.Setting;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Text of few values crosses a shuffle as codes. */
class CodedTextTest {
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 7);

    /** The file's last batch is too small to be packed on the device, so each partition has plain blocks too. */
    private static Session sessionWith(String texts) {
        return new Session()
                .set(Setting.BATCH_ROWS.key(), 60_000)
                .set("spark.sql.adaptive.enabled", false)
                .run("CREATE TABLE logs USING parquet AS SELECT id, %s FROM range(0, 121000, 1, 1)".formatted(texts));
    }

    @ParameterizedTest
    @CsvSource({"900, 40, true", "100, 252, true", "1500, 40, false", "100, 253, false"})
    void onlyFewAndShortValuesAreCoded(int values, int bytes, boolean isCoded) {
        try (Session session =
                sessionWith("lpad(string(pmod(hash(id), %d)), %d, 'page ') s".formatted(values, bytes))) {
            Result result = session.compare("SELECT /*+ REPARTITION(3, id) */ * FROM logs")
                    .assertOnGpu();
            assertEquals(isCoded, result.total("readBackBytes") < 121_000L * bytes / 4, result::plan);
        }
    }

    @Test
    void everyReaderOfBlocksGetsTheText() {
        Random random = new Random(SEED);
        String texts = """
                CASE pmod(hash(id, %d), 40) WHEN 0 THEN NULL WHEN 1 THEN '' ELSE repeat('Grüße ', pmod(hash(id, %d), 9)) || id %% %d END a,
                id %% 3 = 0 flag, 'unique text ' || id b,
                CAST('changes later ' || IF(id < 60000, id %% 5, id) AS BINARY) c""";
        try (Session session =
                sessionWith(texts.formatted(random.nextInt(), random.nextInt(), 1 + random.nextInt(30)))) {
            for (String sql : List.of(
                    "SELECT /*+ REPARTITION(3, id) */ * FROM logs",
                    "SELECT upper(a), count(*), max(c), max(b) FROM (SELECT /*+ REPARTITION(3, id) */ * FROM logs) GROUP BY 1",
                    "SELECT /*+ SHUFFLE_HASH(y) */ x.a, y.a, y.c, x.flag FROM logs x JOIN logs y ON x.id = y.id + 7 AND x.a < y.a",
                    "SELECT id, a, c, rank() OVER (PARTITION BY a ORDER BY c) FROM logs")) {
                session.compare(sql).assertOnGpu();
            }
        }
    }

    /** A retry may have other batches, and so code other blocks. */
    @Test
    void theChecksumOfRowsIgnoresTheCodes() {
        List<ColumnType> types = List.of(Primitive.STRING, Primitive.INT);
        GpuDevice device = Session.device();
        RowChecksum plain = new RowChecksum(types.subList(0, 1));
        RowChecksum coded = new RowChecksum(types.subList(0, 1));
        Iterator<InternalRow> rows = IntStream.range(0, 9000)
                .<InternalRow>mapToObj(row -> new GenericInternalRow(
                        new Object[] {row % 11 == 0 ? null : UTF8String.fromString("category " + row % 130), row / 3000
                        }))
                .iterator();
        try (Gatherer gatherer = Gatherer.ofRows(List.of(DataTypes.StringType, DataTypes.IntegerType), rows);
                HostBatch batch = gatherer.nextOnHost(new BatchSize(9000, 1 << 20));
                Lease lease = device.reserve("A test", batch.load().bytes(), 2 << 20);
                Commands commands = device.commands()) {
            BatchPartitioner.sorted(
                    batch.firstColumns(1), BatchPartitioner.lastColumn(batch), (piece, part) -> plain.add(part, piece));
            var execution = new DeviceProgram.Execution(device, commands, List.of());
            PartsDownload download =
                    new PartsDownload(batch.load().write(execution, lease.buffer(0)), types.subList(0, 1), 3);
            download.code(execution, new TextCoder(), lease.buffer(1));
            download.read(device, commands, lease.buffer(1), (piece, part) -> {
                assertTrue(KryoColumn.isCoded(piece.columns().get(0)));
                coded.add(part, piece);
            });
        }
        assertEquals(plain.value(), coded.value());
    }
}
