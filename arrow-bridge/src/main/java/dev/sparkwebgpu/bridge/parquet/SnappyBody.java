package dev.sparkwebgpu.bridge.parquet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;
import org.xerial.snappy.Snappy;

/** A page in Snappy's raw format: its size, then elements that are literals or copies of earlier bytes. */
final class SnappyBody implements PageBody {
    // The host decompresses a page of nearly all long copies or long literals quickly, and the device does so slowly.
    private static final int FEWEST_BYTES_FOR_DEVICE = 8 << 10;
    private static final double MOST_SHARE_FOR_DEVICE = 0.9;
    private static final int LONGEST_SHORT_LITERAL = 60;

    private final ByteBuffer packed;
    private final int size;
    private final IntFunction<byte[]> room;
    private final boolean deviceDecompresses;

    SnappyBody(ByteBuffer packed, int size, IntFunction<byte[]> room, boolean deviceDecompresses) {
        this.packed = packed;
        this.size = size;
        this.room = room;
        this.deviceDecompresses = deviceDecompresses;
        try {
            // Check first, because Snappy trusts the size that it finds in its input.
            UndecodableException.require(
                    Snappy.uncompressedLength(packed.array(), packed.arrayOffset(), packed.limit()) == size,
                    "a page of another size than its header says");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    int size() {
        return size;
    }

    boolean suitsDevice() {
        return deviceDecompresses
                && packed.limit() >= FEWEST_BYTES_FOR_DEVICE
                && packed.limit() <= MOST_SHARE_FOR_DEVICE * size;
    }

    @Override
    public ByteBuffer whole() {
        // Bit-packed indexes seldom compress, and such a page is then one literal, which needs no copy.
        ByteBuffer input = elements();
        if (input.remaining() > size) {
            int tag = Byte.toUnsignedInt(input.get());
            if ((tag & 3) == 0
                    && input.remaining() >= Integer.BYTES
                    && literalLength(tag, input) == size
                    && input.remaining() == size) {
                return Page.rest(input);
            }
        }
        byte[] page = room.apply(size);
        try {
            Snappy.uncompress(packed.array(), packed.arrayOffset(), packed.limit(), page, 0);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return Page.rest(ByteBuffer.wrap(page, 0, size));
    }

    ByteBuffer elements() {
        ByteBuffer bytes = Page.rest(packed);
        while (bytes.get() < 0) {
            // Skip the size, a varint whose last byte has a clear top bit.
        }
        return Page.rest(bytes);
    }

    /**
     * Decompresses only the first {@code count} bytes, which the Snappy library cannot do. Throws for a broken page.
     */
    ByteBuffer first(int count) {
        UndecodableException.require(count >= 0 && count <= size, "runs that end after their page");
        ByteBuffer input = elements();
        ByteBuffer output = Page.rest(ByteBuffer.allocate(count));
        while (output.hasRemaining()) {
            int tag = Byte.toUnsignedInt(input.get());
            int kind = tag & 3;
            int stated = tag >> 2;
            if (kind == 0) {
                int wanted = (int) Math.min(literalLength(tag, input), output.remaining());
                output.put(input.slice(input.position(), wanted));
                input.position(input.position() + wanted);
            } else {
                long distance = number(input, 1 << (kind - 1)) | (kind == 1 ? (tag >> 5) << Byte.SIZE : 0);
                UndecodableException.require(
                        distance > 0 && distance <= output.position(), "a copy from before its page");
                for (int left = kind == 1 ? (stated & 7) + 4 : stated + 1; left > 0 && output.hasRemaining(); left--) {
                    output.put(output.get(output.position() - (int) distance));
                }
            }
        }
        return output.flip();
    }

    private static long literalLength(int tag, ByteBuffer input) {
        int stated = tag >> 2;
        return 1 + (stated < LONGEST_SHORT_LITERAL ? stated : number(input, stated - LONGEST_SHORT_LITERAL + 1));
    }

    private static long number(ByteBuffer input, int bytes) {
        long number = 0;
        for (int index = 0; index < bytes; index++) {
            number |= Byte.toUnsignedLong(input.get()) << (index * Byte.SIZE);
        }
        return number;
    }
}
