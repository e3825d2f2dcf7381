package dev.sparkwebgpu.bridge.parquet;

import dev.sparkwebgpu.kernels.op.decode.EncodedBatch;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Values that lie end to end, as in a plain page or a dictionary. */
final class PlainValues {
    /** Some of the values, ready to be added to any number of batches. */
    interface Table {
        /** Adds the values to a batch, and returns the tag by which runs refer to this table. */
        int addTo(EncodedBatch batch);

        /** The same table, which is not added again to the batch that it was last added to. */
        default Table oncePerBatch() {
            Map<EncodedBatch, Integer> latest = new HashMap<>();
            return batch -> {
                latest.keySet().retainAll(Set.of(batch));
                return latest.computeIfAbsent(batch, this::addTo);
            };
        }
    }

    private final StoredColumn column;
    private final ByteBuffer bytes;
    private int position;

    /** Reads all of {@code bytes}, which are little-endian, from index 0. */
    PlainValues(StoredColumn column, ByteBuffer bytes) {
        this.column = column;
        this.bytes = bytes;
    }

    Table take(int count) {
        int width = column.width();
        // A variable-width value takes at least the four bytes of its size.
        long least = (long) count * (width == 0 ? Integer.BYTES : width);
        UndecodableException.require(count >= 0 && least <= bytes.limit() - position, "a page with too few values");
        if (width > 0) {
            ByteBuffer values = takeBytes((int) least);
            return batch -> batch.addTable(column.format(), values, count, width);
        }
        ByteBuffer starts = ByteBuffer.allocate((count + 1) * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        int size = 0;
        for (int index = 1; index <= count; index++) {
            int room = bytes.limit() - position - size - Integer.BYTES;
            int length = room < 0 ? -1 : bytes.getInt(position + size);
            UndecodableException.require(length >= 0 && length <= room, "a value that ends after its page");
            size += Integer.BYTES + length;
            starts.putInt(index * Integer.BYTES, size);
        }
        ByteBuffer values = takeBytes(size);
        return batch -> batch.addTable(column.format(), values, starts);
    }

    private ByteBuffer takeBytes(int size) {
        position += size;
        return bytes.slice(position - size, size);
    }
}
