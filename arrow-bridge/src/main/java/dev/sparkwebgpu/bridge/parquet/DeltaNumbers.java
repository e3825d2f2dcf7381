package dev.sparkwebgpu.bridge.parquet;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.op.decode.EncodedBatch;
import dev.sparkwebgpu.kernels.op.decode.IntList;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;

/**
 * Numbers in the encoding {@code DELTA_BINARY_PACKED}. The host reads the headers of the blocks, and checks that each miniblock
 * lies within the page. The device unpacks the differences and adds them up.
 */
final class DeltaNumbers {
    private static final int WORDS_PER_MINIBLOCK = 4;
    // A workgroup expands a whole page, for each batch that takes any of its values.
    private static final int MOST_NUMBERS = 1 << 21;
    private static final int LARGEST_BLOCK = 1 << 16;

    private final ByteBuffer packed;
    private final int perMiniblock;
    private final int count;
    private final long first;
    private final IntList miniblocks = new IntList();

    /** Reads up to the end of the numbers, of which there may be at most {@code most}. */
    DeltaNumbers(ByteBuffer bytes, int most) {
        int start = bytes.position();
        long perBlock = varint(bytes);
        long widths = varint(bytes);
        long total = varint(bytes);
        UndecodableException.require(
                perBlock > 0
                        && perBlock <= LARGEST_BLOCK
                        && widths > 0
                        && widths <= perBlock
                        && perBlock % (widths * Byte.SIZE) == 0
                        && total >= 0
                        && total <= Math.min(most, MOST_NUMBERS),
                "differences in blocks of an unusual size");
        perMiniblock = (int) (perBlock / widths);
        count = (int) total;
        first = zigzag(varint(bytes));
        for (int listed = 1; listed < count; ) {
            long least = zigzag(varint(bytes));
            int widthsStart = skip(bytes, (int) widths);
            for (int miniblock = 0; miniblock < widths && listed < count; miniblock++, listed += perMiniblock) {
                int width = Byte.toUnsignedInt(bytes.get(widthsStart + miniblock));
                UndecodableException.require(width <= Long.SIZE, "differences of over 64 bits");
                miniblocks.add(skip(bytes, perMiniblock / Byte.SIZE * width) - start);
                miniblocks.add(width);
                miniblocks.add((int) least);
                miniblocks.add((int) (least >> Integer.SIZE));
            }
        }
        packed = bytes.slice(start, bytes.position() - start);
    }

    /** Returns the position before the bytes. */
    private static int skip(ByteBuffer bytes, int size) {
        UndecodableException.require(size <= bytes.remaining(), "differences that end after their page");
        return bytes.position(bytes.position() + size).position() - size;
    }

    private static long varint(ByteBuffer bytes) {
        long number = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = bytes.get(skip(bytes, 1));
            number |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return number;
            }
        }
        throw new UndecodableException("a number of over 64 bits");
    }

    private static long zigzag(long number) {
        return (number >>> 1) ^ -(number & 1);
    }

    int count() {
        return count;
    }

    int addTo(EncodedBatch batch, StoredColumn column) {
        return batch.addDeltaTable(column.format(), packed, miniblocks, perMiniblock, first, count, column.width());
    }

    /** The numbers themselves, as ints, for lengths that the host needs. */
    int[] ints() {
        int[] numbers = new int[(int) Sizes.roundUp(count, perMiniblock) + perMiniblock];
        numbers[0] = (int) first;
        for (int at = 0, next = 1; at < miniblocks.size(); at += WORDS_PER_MINIBLOCK) {
            int width = miniblocks.get(at + 1);
            UndecodableException.require(width <= Integer.SIZE, "lengths of over 32 bits");
            BytePacker packer = Packer.LITTLE_ENDIAN.newBytePacker(width);
            for (int group = 0; group < perMiniblock / Byte.SIZE; group++) {
                packer.unpack8Values(packed, miniblocks.get(at) + group * width, numbers, next);
                for (int end = next + Byte.SIZE; next < end; next++) {
                    numbers[next] += numbers[next - 1] + miniblocks.get(at + 2);
                }
            }
        }
        return Arrays.copyOf(numbers, count);
    }
}
