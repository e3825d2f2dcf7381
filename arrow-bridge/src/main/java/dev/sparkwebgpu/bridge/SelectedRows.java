package dev.sparkwebgpu.bridge;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import io.netty.util.internal.PlatformDependent;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A cursor over the output of a {@link HostFunction#selector}. It records each key, and passes over a key's repeats. */
public final class SelectedRows implements AutoCloseable {
    // Past this many skipped matches for each key, Spark's own join is faster, since it never visits them.
    private static final int MOST_SKIPPED_PER_KEY = 16;
    private static final int SKIPPED_FOR_FREE = 1 << 16;

    private final Supplier<@Nullable HostBatch> batches;
    // The address of each column of keys.
    private final long[] keyColumns;
    // The count, and then the keys.
    private int[] keys = new int[16];
    private int end = 1;
    private @Nullable HostBatch batch;
    private int row;
    private boolean skipsMatches;
    private long skippedMatches;

    /** The cursor closes each batch. Null ends them. */
    SelectedRows(Supplier<@Nullable HostBatch> batches, int keyWidth) {
        this.batches = batches;
        keyColumns = new long[keyWidth];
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

    /** Passes over the following rows whose keys differ from the current one only in the last part, which is a join's match. */
    public void skipOtherMatches() {
        skipsMatches = true;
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
            keyColumns[part] = next.vectors()
                    .get(next.vectors().size() - keyColumns.length + part)
                    .getDataBufferAddress();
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
            keys[end + part] = PlatformDependent.getInt(keyColumns[part] + (long) row * Integer.BYTES);
        }
        int compared = skipsMatches ? width - 1 : width;
        if (end > 1 && Arrays.equals(keys, end - width, end - width + compared, keys, end, end + compared)) {
            if (skipsMatches && ++skippedMatches > SKIPPED_FOR_FREE + (long) MOST_SKIPPED_PER_KEY * keys[0]) {
                throw new DeviceFailure(new FlaggedException(Flag.MANY_MATCHES.bit()));
            }
            return false;
        }
        skipsMatches = false;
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
