package dev.sparkwebgpu.bridge;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.sparkwebgpu.kernels.Sizes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The Arrow buffers of one fixed-width column, with a few labels, serialized for a shuffle. Spark sees only
 * {@link #bytes}, so no class has to be registered with Kryo. The buffers are views of those bytes, and are filled and
 * read in place.
 */
public final class KryoBlock {
    private final byte[] bytes;
    private final long[] labels;
    private final ByteBuffer validity;
    private final ByteBuffer values;

    private KryoBlock(byte[] bytes) {
        this.bytes = bytes;
        Input header = new Input(bytes);
        int labelCount = header.readInt();
        int validityBytes = header.readInt();
        labels = header.readLongs(labelCount);
        int valuesStart = header.position() + (int) Sizes.roundUp(validityBytes, Long.BYTES);
        validity = ByteBuffer.wrap(bytes).slice(header.position(), validityBytes);
        values = ByteBuffer.wrap(bytes).slice(valuesStart, bytes.length - valuesStart);
    }

    /** Returns a block with zeroed buffers. Zero {@code validityBytes} means that no value is null. */
    public static KryoBlock allocate(int validityBytes, int valueBytes, long... labels) {
        long size = (1L + labels.length) * Long.BYTES + Sizes.roundUp(validityBytes, Long.BYTES) + valueBytes;
        Output header = new Output(new byte[Math.toIntExact(size)]);
        header.writeInt(labels.length);
        header.writeInt(validityBytes);
        header.writeLongs(labels);
        return new KryoBlock(header.getBuffer());
    }

    public static KryoBlock read(byte[] bytes) {
        return new KryoBlock(bytes);
    }

    public byte[] bytes() {
        return bytes;
    }

    public long label(int position) {
        return labels[position];
    }

    public ByteBuffer validity() {
        return validity.duplicate();
    }

    public ByteBuffer values() {
        return values.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    }
}
