package dev.sparkwebgpu.runtime.cache;

import dev.sparkwebgpu.bridge.ColumnBuilder;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.KryoColumn;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import net.jpountz.lz4.LZ4Factory;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatch;

/**
 * A cached batch, stored in Spark's {@code DefaultCachedBatch} so that no more classes need registering with Kryo.
 *
 * <p>The first buffer is an id. Each further buffer is one column: its uncompressed size, its size in Arrow's layout,
 * and a {@link KryoColumn}, which is compressed if that saves an eighth.
 */
record StoredBatch(DefaultCachedBatch cached) {
    private static final LZ4Factory LZ4 = LZ4Factory.fastestInstance();
    private static final int HEADER_BYTES = 2 * Integer.BYTES;

    static StoredBatch of(HostBatch batch, InternalRow statistics, boolean compresses) {
        UUID id = UUID.randomUUID();
        byte[][] buffers = new byte[batch.types().size() + 1][];
        buffers[0] = ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .array();
        for (int column = 0; column < batch.types().size(); column++) {
            FieldVector vector = batch.vectors().get(column);
            byte[] plain = KryoColumn.write(batch.types().get(column), vector);
            byte[] packed = compresses ? LZ4.fastCompressor().compress(plain) : plain;
            byte[] kept = packed.length < plain.length / 8 * 7 ? packed : plain;
            buffers[column + 1] = ByteBuffer.allocate(HEADER_BYTES + kept.length)
                    .putInt(plain.length)
                    .putInt(vector.getBufferSize())
                    .put(kept)
                    .array();
        }
        return new StoredBatch(new DefaultCachedBatch(batch.rows(), buffers, statistics));
    }

    int rows() {
        return cached.numRows();
    }

    /** A random id. A recomputed partition may have different rows, so its batches must not match the earlier ones. */
    ByteBuffer id() {
        return ByteBuffer.wrap(cached.buffers()[0]);
    }

    /** The size of a column in Arrow's layout. */
    int arrowBytes(int ordinal) {
        return ByteBuffer.wrap(cached.buffers()[ordinal + 1]).getInt(Integer.BYTES);
    }

    void appendTo(int ordinal, ColumnBuilder column) {
        byte[] stored = cached.buffers()[ordinal + 1];
        int plainBytes = ByteBuffer.wrap(stored).getInt(0);
        int storedBytes = stored.length - HEADER_BYTES;
        KryoColumn.append(
                storedBytes == plainBytes
                        ? Arrays.copyOfRange(stored, HEADER_BYTES, stored.length)
                        : decompress(stored, storedBytes, plainBytes),
                column);
    }

    private static byte[] decompress(byte[] stored, int storedBytes, int plainBytes) {
        byte[] plain = new byte[plainBytes];
        LZ4.safeDecompressor().decompress(stored, HEADER_BYTES, storedBytes, plain, 0);
        return plain;
    }
}
