package dev.sparkwebgpu.bridge;

import com.esotericsoftware.kryo.io.Input;
import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/**
 * A checksum of rows and the parts that they go to. The checksum does not depend on the order of the rows, or on how
 * they are divided into batches.
 */
public final class RowChecksum {
    private static final long NULL = 0x6A09E667F3BCC909L;

    private final List<ColumnType> types;
    private long sum;

    public RowChecksum(List<ColumnType> types) {
        this.types = types;
    }

    public void add(int part, PackedBatch batch) {
        long[] rows = new long[batch.rows()];
        Arrays.fill(rows, mix(NULL, part));
        for (int column = 0; column < types.size(); column++) {
            byte[] bytes = batch.columns().get(column);
            mixAll(rows, hashesOf(KryoColumn.open(bytes), types.get(column), KryoColumn.isCoded(bytes)));
        }
        sum += Arrays.stream(rows).sum();
    }

    public long value() {
        return sum;
    }

    /** Reads a {@link KryoColumn}, and returns a hash of each value. The bytes stored under a null are ignored. */
    private static long[] hashesOf(Input input, ColumnType type, boolean isCoded) {
        long[] hashes = new long[input.readInt()];
        byte[] validity = KryoColumn.readValidity(input, hashes.length);
        if (isCoded) {
            CodedText dictionary = CodedText.read(input, hashes.length);
            long[] ofCodes = IntStream.range(0, dictionary.values())
                    .mapToLong(dictionary::size)
                    .toArray();
            readNumbers(input, 1, hashes);
            input.setPosition(dictionary.bytes().position());
            mixContents(input, type, ofCodes);
            Arrays.setAll(hashes, row -> ofCodes[(int) hashes[row]]);
        } else if (ArrowFields.hasOffsets(type)) {
            readNumbers(input, 1, hashes);
            mixContents(input, type, hashes);
        } else if (type == Primitive.BOOLEAN) {
            BitSet values = BitSet.valueOf(input.readBytes((int) Sizes.bytesOfBits(hashes.length)));
            values.stream().filter(row -> row < hashes.length).forEach(row -> hashes[row] = 1);
        } else if (type instanceof ScalarType scalar) {
            readNumbers(input, scalar.bits() > Long.SIZE ? 2 : 1, hashes);
            // Mask to the type's width, because a group that is stored at full width is not sign-extended when read.
            long mask = -1L >>> Math.max(Long.SIZE - scalar.bits(), 0);
            Arrays.setAll(hashes, row -> hashes[row] & mask);
        } else {
            type.children().forEach(field -> mixAll(hashes, hashesOf(input, field, false)));
        }
        KryoColumn.forEachNull(validity, hashes.length, row -> hashes[row] = NULL);
        return hashes;
    }

    private static void readNumbers(Input input, int lanes, long[] values) {
        PackedIntegers group = new PackedIntegers(values.length);
        for (int first = 0; first < values.length; first += PackedIntegers.GROUP) {
            int count = Math.min(PackedIntegers.GROUP, values.length - first);
            group.read(count, input);
            System.arraycopy(group.numbers(), 0, values, first, count);
            if (lanes == 2) {
                group.read(count, input);
                for (int index = 0; index < count; index++) {
                    values[first + index] = mix(values[first + index], group.numbers()[index]);
                }
            }
        }
    }

    /** Replaces the size of each text or list with a hash of that size and its contents. */
    private static void mixContents(Input input, ColumnType type, long[] sizes) {
        long[] elements = ArrowFields.isText(type)
                ? null
                : hashesOf(input, type.children().get(0), false);
        CRC32C text = new CRC32C();
        for (int row = 0, next = 0; row < sizes.length; row++) {
            int size = (int) sizes[row];
            long hash = mix(NULL, size);
            if (elements == null) {
                text.reset();
                text.update(input.getBuffer(), input.position(), size);
                input.skip(size);
                hash = mix(hash, text.getValue());
            } else {
                for (int end = next + size; next < end; next++) {
                    hash = mix(hash, elements[next]);
                }
            }
            sizes[row] = hash;
        }
    }

    private static void mixAll(long[] hashes, long[] values) {
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = mix(hashes[row], values[row]);
        }
    }

    /**
     * Every input bit must affect all output bits. Otherwise swapping values between two rows could leave the sum
     * unchanged.
     */
    private static long mix(long hash, long value) {
        long mixed = (hash * 0x9E3779B97F4A7C15L + value + 1) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 31)) * 0x94D049BB133111EBL;
        return mixed ^ (mixed >>> 29);
    }
}
