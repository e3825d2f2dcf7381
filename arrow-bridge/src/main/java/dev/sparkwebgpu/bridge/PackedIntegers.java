package dev.sparkwebgpu.bridge;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.op.decode.Unpacker;
import dev.sparkwebgpu.kernels.op.pack.Packer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;

/**
 * Groups of numbers as their least and each one's distance from it, in as few bits as those need. This is many times
 * quicker than a general compressor, and leaves that less to read. The device's {@link Packer} writes the same bytes.
 */
final class PackedIntegers {
    static final int GROUP = Packer.GROUP_ROWS;
    /** Numbers are read and written as whole words, so this many bytes must follow the last group. */
    static final int SLACK = Long.BYTES;

    private static final int HEADER_BYTES = Packer.HEADER_WORDS * Integer.BYTES;
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final long[] numbers;

    /** For a column of this many values. */
    PackedIntegers(int length) {
        numbers = new long[Math.min(length, GROUP)];
    }

    /** The group that is to be written, or that was read. */
    long[] numbers() {
        return numbers;
    }

    /** Writes the first numbers, which are of a signed type with this many bits. */
    void write(int count, int typeBits, Output output) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int index = 0; index < count; index++) {
            least = Math.min(least, numbers[index]);
            greatest = Math.max(greatest, numbers[index]);
        }
        int bits = Long.SIZE - Long.numberOfLeadingZeros(greatest - least);
        if (bits > typeBits / 8 * 7) {
            // Unchanged, floats that repeat can still be found by a compressor.
            bits = typeBits;
            least = typeBits == Long.SIZE ? 0 : least;
        }
        int header = claim(output, HEADER_BYTES + bytesOf(count, bits));
        WORD.set(output.getBuffer(), header, (long) bits);
        WORD.set(output.getBuffer(), header + Integer.BYTES, least);
        int position = header + HEADER_BYTES;
        if (bits == Long.SIZE) {
            wordsAt(output.getBuffer(), position, count).put(numbers, 0, count);
        } else if (bits > 0) {
            pack(count, least, bits, output.getBuffer(), position);
        }
    }

    private static int bytesOf(int count, int bits) {
        return (int) Sizes.ceilDiv((long) count * bits, Integer.SIZE) * Integer.BYTES;
    }

    /** At most 56 bits, so that a number and the rest of the byte before it fit one word. */
    private void pack(int count, long least, int bits, byte[] bytes, int start) {
        long word = 0;
        int used = 0;
        for (int index = 0, position = start; index < count; index++) {
            word |= (numbers[index] - least) << used;
            WORD.set(bytes, position, word);
            used += bits;
            position += used >> 3;
            word >>>= used & ~7;
            used &= 7;
        }
    }

    void read(int count, Input input) {
        int bits = input.readByte();
        long least = readLeast(input);
        byte[] bytes = input.getBuffer();
        int start = input.position();
        input.skip(bytesOf(count, bits));
        long mask = bits == 0 ? 0 : -1L >>> -bits;
        for (int index = 0, bit = 0; index < count; index++, bit += bits) {
            numbers[index] = least + (((long) WORD.get(bytes, start + (bit >> 3)) >>> (bit & 7)) & mask);
        }
    }

    /** Passes over a group, and adds it to a lane. {@code address} is that of the input's buffer. */
    static void locate(int count, Input input, long address, Unpacker.Lane lane) {
        int bits = input.readByte();
        long least = readLeast(input);
        lane.addGroup(count, address + input.position(), bits, least);
        input.skip(bytesOf(count, bits));
    }

    /** Reads the rest of a header after its first byte. */
    private static long readLeast(Input input) {
        input.skip(HEADER_BYTES - 1);
        return (long) WORD.get(input.getBuffer(), input.position() - Long.BYTES);
    }

    private static LongBuffer wordsAt(byte[] bytes, int position, int count) {
        return ByteBuffer.wrap(bytes, position, count * Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer();
    }

    /** Passes over bytes of an output's buffer, which may be a new one, and returns the place of the first. */
    static int claim(Output output, int bytes) {
        int position = output.position();
        int end = Math.addExact(position, bytes);
        if (end > output.getBuffer().length - SLACK) {
            output.setBuffer(Arrays.copyOf(output.getBuffer(), Math.max(Math.addExact(end, SLACK), 2 * position)), -1);
        }
        output.setPosition(end);
        return position;
    }
}
