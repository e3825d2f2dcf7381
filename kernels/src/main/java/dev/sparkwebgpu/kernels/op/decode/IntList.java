package dev.sparkwebgpu.kernels.op.decode;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing list of words for the device. */
public final class IntList {
    private int[] words = new int[16];
    private int size;

    public void add(int word) {
        if (size == words.length) {
            words = Arrays.copyOf(words, Math.multiplyExact(size, 2));
        }
        words[size++] = word;
    }

    public int size() {
        return size;
    }

    public int get(int index) {
        return words[index];
    }

    void set(int index, int word) {
        words[index] = word;
    }

    void truncate(int newSize) {
        size = newSize;
    }

    public ByteBuffer toBytes() {
        ByteBuffer bytes = ByteBuffer.allocate(size * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asIntBuffer().put(words, 0, size);
        return bytes;
    }
}
