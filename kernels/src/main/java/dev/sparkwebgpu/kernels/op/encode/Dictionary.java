package dev.sparkwebgpu.kernels.op.encode;

import dev.sparkwebgpu.kernels.op.decode.IntList;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The dictionary of a column chunk, as far as it has grown.
 *
 * @param plain the entries, in the {@code PLAIN} encoding
 * @param isOpen whether further pages may use it
 */
public record Dictionary(ByteBuffer plain, int entries, boolean isOpen) {
    public static Dictionary empty(boolean isOpen) {
        return new Dictionary(ByteBuffer.allocate(0), 0, isOpen);
    }

    /** Where each entry begins, and then their end, if they are texts. */
    IntList textOffsets() {
        ByteBuffer bytes = plain.duplicate().order(ByteOrder.LITTLE_ENDIAN);
        IntList offsets = new IntList();
        for (int at = 0; at < bytes.limit(); at += Integer.BYTES + bytes.getInt(at)) {
            offsets.add(at);
        }
        offsets.add(bytes.limit());
        return offsets;
    }
}
