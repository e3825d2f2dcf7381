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
 * Stores numbers in groups: the group's minimum, then each value's offset from it, in as few bits as possible. Packing
 * is many times faster than a general compressor, and leaves a later compressor less to read. The device's
 * {@link Packer} writes the same bytes.
 */
final class PackedIntegers {
    static final int GROUP = Packer.GROUP_ROWS;
    /** Numbers are read and written as whole words, so this many bytes must follow the last group. */
    static final int SLACK = Long.BYTES;

    private static final int HEADER_BYTES = Packer.HEADER_WORDS * Integer.BYTES;
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final long[] numbers;

    /** Creates a buffer for one group of a column with {@code length} values. */
    PackedIntegers(int length) {
        numbers = new long[Math.min(length, GROUP)];
    }

    /** The current group: the numbers to be written, or the numbers that were just read. */
    long[] numbers() {
        return numbers;
    }

    /** Writes the first {@code count} numbers, which belong to a signed type of {@code typeBits} bits. */
    void write(int count, int typeBits, Output output) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int index = 0; index < count; index++) {
            least = Math.min(least, numbers[index]);
            greatest = Math.max(greatest, numbers[index]);
        }
        int bits = Long.SIZE - Long.numberOfLeadingZeros(greatest - least);
        if (bits > typeBits / 8 * 7) {
            // Packing would save little. Keep whole bytes, so that a compressor can still find repeated floats.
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

    /** Needs {@code bits} to be at most 56, so that a number and the partial byte before it fit in one word. */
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

    /**
     * Skips a group, and adds its position to a lane. {@code address} is where the input's buffer will be on the
     * device. The device adds {@code added} to each number.
     */
    static void locate(int count, Input input, long address, Unpacker.Lane lane, int added) {
        int bits = input.readByte();
        long least = readLeast(input);
        lane.addGroup(count, address + input.position(), bits, least + added);
        input.skip(bytesOf(count, bits));
    }

    /** Skips all groups of a column with one lane. */
    static void skip(int length, Input input) {
        for (int first = 0; first < length; first += GROUP) {
            int bits = input.readByte();
            input.skip(HEADER_BYTES - 1 + bytesOf(Math.min(GROUP, length - first), bits));
        }
    }

    /** Reads the group's minimum. The header's first byte must already have been read. */
    private static long readLeast(Input input) {
        input.skip(HEADER_BYTES - 1);
        return (long) WORD.get(input.getBuffer(), input.position() - Long.BYTES);
    }

    private static LongBuffer wordsAt(byte[] bytes, int position, int count) {
        return ByteBuffer.wrap(bytes, position, count * Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer();
    }

    /** Reserves bytes in the output and returns their position. May replace the output's buffer with a larger one. */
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
