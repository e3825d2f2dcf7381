package dev.sparkwebgpu.runtime.task;

import com.esotericsoftware.kryo.io.Output;
import com.google.common.primitives.Longs;
import dev.sparkwebgpu.bridge.KryoColumn;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.runtime.column.WideRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;

/** Some rows for one partition of a shuffle. */
public sealed interface ShuffleBlock {
    int partition();

    int rowCount();

    /**
     * The records of Spark's shuffle that carry the rows. Spark's serializer for rows copies their bytes as they are,
     * whatever {@code spark.serializer} is.
     */
    List<InternalRow> records();

    /** About what the rows would take in Spark's format, by which adaptive execution chooses its joins. */
    long bytesAsRows(List<DataType> types);

    /** Packed columns, in one record. */
    record Packed(int partition, PackedBatch rows) implements ShuffleBlock {
        @Override
        public int rowCount() {
            return rows.rows();
        }

        @Override
        public List<InternalRow> records() {
            return List.of(recordIn(new byte[recordBytes()]));
        }

        public int recordBytes() {
            return (int) Sizes.roundUp(rows.writtenBytes(), Long.BYTES);
        }

        /** Returns the record as a view of {@code room}, which must have at least {@link #recordBytes}. */
        public UnsafeRow recordIn(byte[] room) {
            Output output = new Output(room);
            rows.write(output);
            Arrays.fill(room, output.position(), recordBytes(), (byte) 0);
            UnsafeRow record = new UnsafeRow(0);
            record.pointTo(room, recordBytes());
            return record;
        }

        /** The bytes of plain text and nested values, and of numbers that packing has hardly shrunk. */
        public long compressibleBytes(List<DataType> types) {
            long bytes = 0;
            for (int column = 0; column < types.size(); column++) {
                byte[] packed = rows.columns().get(column);
                if ((!UnsafeRow.isMutable(types.get(column)) && !KryoColumn.isCoded(packed))
                        || packed.length > KryoColumn.unpackedBytes(packed) / 8 * 7) {
                    bytes += packed.length;
                }
            }
            return bytes;
        }

        @Override
        public long bytesAsRows(List<DataType> types) {
            long bytes = (UnsafeRow.calculateBitSetWidthInBytes(types.size()) + (long) Long.BYTES * types.size())
                    * rows.rows();
            for (int column = 0; column < types.size(); column++) {
                if (!UnsafeRow.isFixedLength(types.get(column))) {
                    bytes += KryoColumn.unpackedBytes(rows.columns().get(column));
                }
            }
            return bytes;
        }
    }

    /**
     * A {@link WideRow}, as an empty record, a record of its size, and then its bytes in pieces. Spark's writer would
     * keep a buffer of up to twice the largest record. The block is valid until the next one is asked for.
     */
    record Wide(int partition, UnsafeRow row) implements ShuffleBlock {
        private static final int PIECE_BYTES = 512 << 10;

        @Override
        public int rowCount() {
            return 1;
        }

        @Override
        public List<InternalRow> records() {
            int size = row.getSizeInBytes();
            List<InternalRow> records =
                    new ArrayList<>(List.of(recordOf(new byte[0]), recordOf(Longs.toByteArray(size))));
            for (long start = 0; start < size; start += PIECE_BYTES) {
                UnsafeRow piece = new UnsafeRow(0);
                piece.pointTo(
                        row.getBaseObject(), row.getBaseOffset() + start, (int) Math.min(PIECE_BYTES, size - start));
                records.add(piece);
            }
            return records;
        }

        @Override
        public long bytesAsRows(List<DataType> types) {
            return row.getSizeInBytes();
        }
    }

    private static UnsafeRow recordOf(byte[] bytes) {
        UnsafeRow record = new UnsafeRow(0);
        record.pointTo(bytes, bytes.length);
        return record;
    }
}
