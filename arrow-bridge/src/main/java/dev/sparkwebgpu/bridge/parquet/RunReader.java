package dev.sparkwebgpu.bridge.parquet;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.op.decode.EncodedBatch;
import dev.sparkwebgpu.kernels.op.decode.Runs;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads Parquet's hybrid encoding of repeated and bit-packed runs. The host parses the headers and checks that each run
 * lies within its page. The device unpacks the numbers.
 */
final class RunReader {
    private static final int GROUP = 8;
    // A run of about two bytes takes twelve on the device, which are a bitmap of 96 levels.
    private static final int MOST_LEVELS_PER_BYTE = 48;
    // The bits that one long has from any place in its first byte on.
    private static final int BITS_AT_ONCE = Long.SIZE - Byte.SIZE;

    private final ByteBuffer bytes;
    private final int width;
    private int nextHeader;
    private int left;
    private boolean isPacked;
    private int repeated;
    private long bit;

    /** Reads all of {@code bytes}, from index 0. */
    RunReader(ByteBuffer bytes, int width) {
        UndecodableException.require(width <= Integer.SIZE, "numbers of over 32 bits");
        this.bytes = bytes;
        this.width = width;
        // With a width of 0 every number is zero, so no header is read.
        left = width == 0 ? Integer.MAX_VALUE : 0;
    }

    /** Reads bits that have no run header, which is how plain booleans are stored. */
    static RunReader ofBits(ByteBuffer bytes) {
        RunReader reader = new RunReader(bytes, 1);
        reader.isPacked = true;
        reader.left = Math.multiplyExact(bytes.limit(), Byte.SIZE);
        reader.nextHeader = bytes.limit();
        return reader;
    }

    /** Consumes {@code count} numbers, and adds them to {@code runs} unless {@code batch} is null. */
    void take(int count, @Nullable EncodedBatch batch, Runs runs, int tag) {
        take(count, batch, runs, tag, null);
    }

    /** Does the same for levels, and returns how often each from 0 to {@code highest} occurs. */
    int[] takeLevels(int count, @Nullable EncodedBatch batch, Runs runs, int tag, int highest) {
        int[] histogram = new int[1 << width];
        if (batch != null && width == 1 && count > 0 && count / MOST_LEVELS_PER_BYTE < bytes.limit()) {
            takeAsBitmap(count, batch, runs, tag, histogram);
        } else {
            take(count, batch, runs, tag, histogram);
        }
        int[] allowed = Arrays.copyOf(histogram, highest + 1);
        UndecodableException.require(Arrays.stream(allowed).sum() == count, "a level that is too high");
        return allowed;
    }

    /** Scattered nulls start a run every few rows. As one packed run they are smaller, and the device need not search. */
    private void takeAsBitmap(int count, EncodedBatch batch, Runs runs, int tag, int[] histogram) {
        long[] words = new long[count / Long.SIZE + 2];
        for (int at = 0; at < count; ) {
            startRunIfNeeded();
            UndecodableException.require(isPacked || repeated <= 1, "a level that is too high");
            int taken = Math.min(Math.min(count - at, left), BITS_AT_ONCE);
            long bits = (isPacked ? bitsFrom(bit) : -repeated) & ((1L << taken) - 1);
            words[at >> 6] |= bits << at;
            // Two shifts, because Java takes a distance of 64 for 0.
            words[(at >> 6) + 1] = bits >>> 1 >>> ~at;
            advance(taken);
            at += taken;
        }
        ByteBuffer bitmap = Page.rest(ByteBuffer.allocate(words.length * Long.BYTES));
        bitmap.asLongBuffer().put(words);
        runs.addPacked(count, (long) batch.place(bitmap.limit((int) Sizes.bytesOfBits(count))) * Byte.SIZE, 1, tag);
        for (long word : words) {
            histogram[1] += Long.bitCount(word);
        }
        histogram[0] = count - histogram[1];
    }

    /** At least {@link #BITS_AT_ONCE} bits from a place on, or as many as there are. */
    private long bitsFrom(long at) {
        int first = (int) (at >> 3);
        long bits = 0;
        if (first <= bytes.limit() - Long.BYTES) {
            bits = bytes.getLong(first);
        } else {
            for (int index = bytes.limit() - 1; index >= first; index--) {
                bits = bits << Byte.SIZE | Byte.toUnsignedLong(bytes.get(index));
            }
        }
        return bits >>> (at & 7);
    }

    private void take(int count, @Nullable EncodedBatch batch, Runs runs, int tag, int @Nullable [] histogram) {
        int firstByte = -1;
        int endByte = 0;
        for (int wanted = count; wanted > 0; ) {
            startRunIfNeeded();
            int taken = Math.min(wanted, left);
            if (histogram != null) {
                count(taken, histogram);
            }
            if (batch != null && isPacked) {
                firstByte = firstByte < 0 ? (int) (bit >> 3) : firstByte;
                endByte = (int) Sizes.bytesOfBits(bit + (long) taken * width);
                runs.addPacked(taken, bit + ((long) batch.nextAddress() - firstByte) * Byte.SIZE, width, tag);
            } else if (batch != null) {
                runs.addRepeated(taken, repeated, tag);
            }
            advance(taken);
            wanted -= taken;
        }
        if (batch != null && firstByte >= 0) {
            batch.place(bytes.slice(firstByte, endByte - firstByte));
        }
    }

    /**
     * Counts the numbers that come before the first zero after the next {@code zeros} zeros, up to {@code most}.
     * Consumes nothing. For repetition levels, the result is the number of entries in the
     * next {@code zeros} rows.
     */
    int lengthWithZeros(long zeros, int most) {
        RunReader ahead = copy();
        long zerosLeft = zeros;
        int length = 0;
        while (length < most) {
            ahead.startRunIfNeeded();
            if (ahead.isAtWord(Math.min(ahead.left, most - length)) && zerosLeft >= Long.SIZE) {
                zerosLeft -= Long.bitCount(~bytes.getLong((int) (ahead.bit >> 3)));
                ahead.advance(Long.SIZE);
                length += Long.SIZE;
                continue;
            }
            int step = ahead.isPacked ? 1 : Math.min(ahead.left, most - length);
            if ((ahead.isPacked ? ahead.numberAt(ahead.bit) : ahead.repeated) == 0) {
                if (step > zerosLeft) {
                    return length + (int) zerosLeft;
                }
                zerosLeft -= step;
            }
            ahead.advance(step);
            length += step;
        }
        return length;
    }

    /** Whether the next 64 of some numbers are the bits of a long. */
    private boolean isAtWord(int numbers) {
        return isPacked && width == 1 && (bit & 7) == 0 && numbers >= Long.SIZE;
    }

    private RunReader copy() {
        RunReader copy = new RunReader(bytes, width);
        copy.nextHeader = nextHeader;
        copy.left = left;
        copy.isPacked = isPacked;
        copy.repeated = repeated;
        copy.bit = bit;
        return copy;
    }

    private void count(int count, int[] histogram) {
        if (!isPacked) {
            UndecodableException.require(repeated >= 0 && repeated < 1 << width, "a level that is too high");
            histogram[repeated] += count;
            return;
        }
        long at = bit;
        long end = bit + (long) count * width;
        while (at < end) {
            if (width == 1 && (at & 7) == 0 && end - at >= Long.SIZE) {
                int ones = Long.bitCount(bytes.getLong((int) (at >> 3)));
                histogram[0] += Long.SIZE - ones;
                histogram[1] += ones;
                at += Long.SIZE;
            } else {
                histogram[numberAt(at)]++;
                at += width;
            }
        }
    }

    private int numberAt(long at) {
        int shift = (int) (at & 7);
        int bits = shift + width > Byte.SIZE ? bytes.getShort((int) (at >> 3)) : bytes.get((int) (at >> 3));
        return (bits >> shift) & ((1 << width) - 1);
    }

    private void advance(int count) {
        left -= count;
        bit += (long) count * width;
    }

    private void startRunIfNeeded() {
        if (left > 0) {
            return;
        }
        // One read brings a header of one byte, which nearly all are, and the number that may follow it.
        long ahead = bitsFrom((long) nextHeader * Byte.SIZE);
        long header = ahead & 0x7F;
        if ((ahead & 0x80) == 0) {
            nextHeader++;
            ahead >>>= Byte.SIZE;
        } else {
            header = longHeader();
            ahead = bitsFrom((long) nextHeader * Byte.SIZE);
        }
        isPacked = (header & 1) != 0;
        long count = isPacked ? (header >> 1) * GROUP : header >> 1;
        long size = isPacked ? (header >> 1) * width : (width + 7) >> 3;
        UndecodableException.require(count > 0 && count < 1 << 30, "a run of an impossible length");
        UndecodableException.require(size <= bytes.limit() - nextHeader, "a run that ends after its page");
        left = (int) count;
        bit = (long) nextHeader * Byte.SIZE;
        repeated = (int) (ahead & ~(-1L << ((width + 7) & -Byte.SIZE)));
        nextHeader += (int) size;
    }

    private long longHeader() {
        long header = 0;
        int shift = 0;
        int next;
        do {
            next = nextByte();
            header |= (long) (next & 0x7F) << shift;
            shift += 7;
        } while (next >= 0x80 && shift < Integer.SIZE);
        UndecodableException.require(next < 0x80, "a run of an impossible length");
        return header;
    }

    private int nextByte() {
        UndecodableException.require(nextHeader < bytes.limit(), "a page with too few runs");
        return Byte.toUnsignedInt(bytes.get(nextHeader++));
    }
}
