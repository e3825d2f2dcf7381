package dev.sparkwebgpu.kernels.device;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** The bytes that {@link Imitation#DIRTY_MEMORY} puts wherever contents are arbitrary. */
final class Junk {
    private static final int BLOCK_BYTES = 64 << 10;
    private static final byte[] BYTES = made();
    private static final AtomicInteger NEXT_START = new AtomicInteger();

    private Junk() {}

    /** Most bits are set, so that a stray read finds a value that is not null. Some words are small enough to pass for addresses. */
    private static byte[] made() {
        Random random = new Random(1);
        ByteBuffer words = ByteBuffer.allocate(2 * BLOCK_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        while (words.hasRemaining()) {
            int someBits = random.nextInt();
            words.putInt(random.nextInt(4) == 0 ? random.nextInt(1000) : someBits | random.nextInt());
        }
        return words.array();
    }

    /** Each call starts at another word, so that a repeated query meets other junk. */
    static void fill(ByteBuffer memory, int bytes) {
        int start = Math.floorMod(NEXT_START.getAndAdd(Integer.BYTES), BLOCK_BYTES);
        for (int at = 0; at < bytes; at += BLOCK_BYTES) {
            memory.put(at, BYTES, start, Math.min(BLOCK_BYTES, bytes - at));
        }
    }
}
