package dev.sparkwebgpu.bridge;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.arrow.vector.IntVector;
import org.jspecify.annotations.Nullable;

/** A cursor over the output of a {@link HostFunction#selector}. It records each key, and passes over a key's repeats. */
public final class SelectedRows implements AutoCloseable {
    private final Supplier<@Nullable HostBatch> batches;
    private final IntVector[] keyColumns;
    // The count, and then the keys.
    private int[] keys = new int[16];
    private int end = 1;
    private @Nullable HostBatch batch;
    private int row;

    /** The cursor closes each batch. Null ends them. */
    SelectedRows(Supplier<@Nullable HostBatch> batches, int keyWidth) {
        this.batches = batches;
        keyColumns = new IntVector[keyWidth];
    }

    /** Moves to the next row, and returns whether there is one. */
    public boolean advance() {
        do {
            row++;
            while (batch == null || row >= batch.rows()) {
                if (!takeBatch()) {
                    return false;
                }
            }
        } while (!recordKey());
        return true;
    }

    public HostBatch batch() {
        return requireNonNull(batch);
    }

    /** The position of the current row in {@link #batch}. */
    public int row() {
        return row;
    }

    private boolean takeBatch() {
        close();
        HostBatch next = batches.get();
        for (int part = 0; next != null && part < keyColumns.length; part++) {
            keyColumns[part] = (IntVector) next.vectors().get(next.vectors().size() - keyColumns.length + part);
        }
        batch = next;
        row = 0;
        return next != null;
    }

    /** A key repeats if a fan-out comes between an expression and its first use. Returns whether the key is new. */
    private boolean recordKey() {
        int width = keyColumns.length;
        if (end + width > keys.length) {
            keys = Arrays.copyOf(keys, 2 * (end + width));
        }
        for (int part = 0; part < width; part++) {
            keys[end + part] = keyColumns[part].get(row);
        }
        if (end > 1 && Arrays.equals(keys, end - width, end, keys, end, end + width)) {
            return false;
        }
        end += width;
        keys[0]++;
        return true;
    }

    /** The column of keys for the rows so far. */
    ByteBuffer keys() {
        ByteBuffer column = ByteBuffer.allocate(end * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        column.asIntBuffer().put(keys, 0, end);
        return column;
    }

    @Override
    public void close() {
        if (batch != null) {
            batch.close();
            batch = null;
        }
    }
}
