package dev.sparkwebgpu.bridge;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import io.netty.util.internal.PlatformDependent;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;

/**
 * Serializes an Arrow vector of any type to bytes on the heap, for the cache, spills and shuffles. Only processes of
 * the same release read the bytes, so the format may change.
 *
 * <p>The bytes hold, in order: the column's size in Arrow's layout, its length, its validity if it has nulls, its
 * values, and its children. Offsets are stored as the size of each value. Numbers and sizes are {@link PackedIntegers}.
 * Text that is no child of another column may be {@link CodedText}.
 */
public final class KryoColumn {
    // A bit of the size in Arrow's layout.
    private static final long CODED = Long.MIN_VALUE;

    private KryoColumn() {}

    public static byte[] write(ColumnType type, FieldVector vector) {
        return write(type, vector, RowChoice.range(0, vector.getValueCount()));
    }

    public static byte[] write(ColumnType type, FieldVector vector, RowChoice rows) {
        Output output = new Output(Math.toIntExact(Long.SIZE + ArrowFields.valueBytes(type, rows.count()) / 2), -1);
        output.setPosition(Long.BYTES);
        long unpacked = write(type, vector, rows, output);
        return ByteBuffer.wrap(Arrays.copyOf(output.getBuffer(), output.position() + PackedIntegers.SLACK))
                .putLong(0, unpacked)
                .array();
    }

    /**
     * Allocates a column of scalars and writes its header. Returns the part of the array that the caller must fill with
     * values.
     *
     * @param validity empty if no value is null
     */
    static ByteBuffer blank(ColumnType type, int rows, byte[] validity, int numberBytes, int textBytes) {
        int start = Long.BYTES + Integer.BYTES + 1 + validity.length;
        Output output = new Output(new byte[start + numberBytes + textBytes + PackedIntegers.SLACK]);
        output.setPosition(Long.BYTES);
        writeLength(rows, validity, output);
        return ByteBuffer.wrap(output.getBuffer())
                .putLong(0, ArrowFields.valueBytes(type, rows) + textBytes)
                .slice(start, numberBytes + textBytes);
    }

    /** The same for {@link CodedText}, whose rows have {@code textBytes} in all. The caller fills in only the codes. */
    static ByteBuffer blankCoded(
            ColumnType type, int rows, byte[] validity, int codeBytes, byte[] dictionary, int textBytes) {
        ByteBuffer body =
                blank(type, rows, validity, codeBytes, dictionary.length).put(codeBytes, dictionary);
        ByteBuffer.wrap(arrayOf(body)).putLong(0, CODED | (ArrowFields.valueBytes(type, rows) + textBytes));
        return body;
    }

    /** The column of which a part was given to be filled. */
    @SuppressWarnings("ByteBufferBackingArray")
    static byte[] arrayOf(ByteBuffer part) {
        return part.array();
    }

    public static boolean isCoded(byte[] column) {
        return (ByteBuffer.wrap(column).getLong(0) & CODED) != 0;
    }

    private static void writeLength(int rows, byte[] validity, Output output) {
        output.writeInt(rows);
        output.writeBoolean(validity.length > 0);
        output.writeBytes(validity);
    }

    /** The size of a column in Arrow's layout, without validity. */
    public static long unpackedBytes(byte[] column) {
        return ByteBuffer.wrap(column).getLong(0) & ~CODED;
    }

    private static long write(ColumnType type, FieldVector vector, RowChoice rows, Output output) {
        byte[] validity = bits(vector.getValidityBuffer().memoryAddress(), rows);
        boolean hasNulls = BitSet.valueOf(validity).nextClearBit(0) < rows.count();
        writeLength(rows.count(), hasNulls ? validity : new byte[0], output);
        long unpacked = ArrowFields.valueBytes(type, rows.count());
        if (ArrowFields.hasOffsets(type)) {
            writeSizes(vector.getOffsetBufferAddress(), rows, output);
            unpacked += ArrowFields.isText(type) ? writeText(vector, rows, output) : 0;
        } else if (type == Primitive.BOOLEAN) {
            output.writeBytes(bits(vector.getDataBufferAddress(), rows));
        } else if (type instanceof ScalarType scalar) {
            writeNumbers(vector.getDataBufferAddress(), scalar.bits() / Byte.SIZE, rows, output);
        }
        for (int child = 0; child < type.children().size(); child++) {
            unpacked += write(
                    type.children().get(child),
                    vector.getChildrenFromFields().get(child),
                    type instanceof ListOf ? rows.contents(row -> offset(vector.getOffsetBufferAddress(), row)) : rows,
                    output);
        }
        return unpacked;
    }

    private static int offset(long offsets, int row) {
        return row == 0 ? 0 : PlatformDependent.getInt(offsets + (long) row * Integer.BYTES);
    }

    private static byte[] bits(long address, RowChoice rows) {
        byte[] bits = new byte[(int) Sizes.bytesOfBits(rows.count())];
        int index = 0;
        // For a range of rows, copy eight bits at a time. Reading two bytes is safe, because the range continues into
        // the second.
        for (; index + Byte.SIZE < rows.stretch(); index += Byte.SIZE) {
            int row = rows.row(index);
            bits[index >> 3] = (byte) (PlatformDependent.getShort(address + (row >> 3)) >> (row & 7));
        }
        for (; index < rows.count(); index++) {
            int row = rows.row(index);
            bits[index >> 3] |=
                    (byte) (((PlatformDependent.getByte(address + (row >> 3)) >> (row & 7)) & 1) << (index & 7));
        }
        return bits;
    }

    private static void writeSizes(long offsets, RowChoice rows, Output output) {
        PackedIntegers group = new PackedIntegers(rows.count());
        long[] numbers = group.numbers();
        for (int first = 0; first < rows.count(); first += numbers.length) {
            int count = Math.min(numbers.length, rows.count() - first);
            for (int index = 0; index < count; index++) {
                int row = rows.row(first + index);
                numbers[index] = (long) offset(offsets, row + 1) - offset(offsets, row);
            }
            group.write(count, Integer.SIZE, output);
        }
    }

    private static long writeText(FieldVector vector, RowChoice rows, Output output) {
        long offsets = vector.getOffsetBufferAddress();
        int before = output.position();
        for (int index = 0; index < rows.count(); index += rows.stretch()) {
            int start = offset(offsets, rows.row(index));
            int bytes = offset(offsets, rows.row(index) + rows.stretch()) - start;
            int position = PackedIntegers.claim(output, bytes);
            PlatformDependent.copyMemory(vector.getDataBufferAddress() + start, output.getBuffer(), position, bytes);
        }
        return (long) output.position() - before;
    }

    /** A 128-bit value is written as two 64-bit lanes. The high lane usually packs to nothing. */
    private static void writeNumbers(long address, int width, RowChoice rows, Output output) {
        PackedIntegers group = new PackedIntegers(rows.count());
        long[] numbers = group.numbers();
        for (int first = 0; first < rows.count(); first += numbers.length) {
            int count = Math.min(numbers.length, rows.count() - first);
            for (long lane = address; lane < address + width; lane += Long.BYTES) {
                load(lane, width, rows, first, count, numbers);
                group.write(count, Math.min(width, Long.BYTES) * Byte.SIZE, output);
            }
        }
    }

    private static void load(long address, int width, RowChoice rows, int first, int count, long[] numbers) {
        if (rows.stretch() > 1 && width >= Integer.BYTES) {
            loadAdjacent(address + (long) rows.row(first) * width, width, count, numbers);
            return;
        }
        for (int index = 0; index < count; index++) {
            long at = address + (long) rows.row(first + index) * width;
            numbers[index] = width >= Long.BYTES
                    ? PlatformDependent.getLong(at)
                    : width == Integer.BYTES
                            ? PlatformDependent.getInt(at)
                            : width == Short.BYTES ? PlatformDependent.getShort(at) : PlatformDependent.getByte(at);
        }
    }

    private static void loadAdjacent(long address, int width, int count, long[] numbers) {
        long at = address;
        if (width == Integer.BYTES) {
            for (int index = 0; index < count; index++, at += width) {
                numbers[index] = PlatformDependent.getInt(at);
            }
        } else {
            for (int index = 0; index < count; index++, at += width) {
                numbers[index] = PlatformDependent.getLong(at);
            }
        }
    }

    /** Appends serialized values to a column, which must have the type that they were written with. */
    public static void append(byte[] bytes, ColumnBuilder column) {
        append(open(bytes), column, isCoded(bytes));
    }

    /** Returns an input positioned at the column's length field. */
    static Input open(byte[] bytes) {
        return new Input(bytes, Long.BYTES, bytes.length - Long.BYTES);
    }

    private static void append(Input input, ColumnBuilder column, boolean isCoded) {
        int length = input.readInt();
        int first = column.length();
        byte[] validity = readValidity(input, length);
        ColumnType type = column.type();
        if (isCoded) {
            CodedText.read(input, length).appendRows(input, length, column);
        } else if (ArrowFields.hasOffsets(type)) {
            int contents = readSizes(input, length, column);
            if (ArrowFields.isText(type)) {
                PlatformDependent.copyMemory(
                        input.getBuffer(), input.position(), column.addTextBytes(contents), contents);
                input.skip(contents);
            }
        } else if (type == Primitive.BOOLEAN) {
            byte[] bits = input.readBytes((int) Sizes.bytesOfBits(length));
            for (int index = 0; index < length; index++) {
                column.addBoolean(isSet(bits, index));
            }
        } else if (type instanceof ScalarType scalar) {
            readNumbers(input, length, scalar.bits() / Byte.SIZE, column);
        } else {
            IntStream.range(0, length).forEach(index -> column.addStruct());
        }
        forEachNull(validity, length, index -> column.setNull(first + index));
        for (int child = 0; child < type.children().size(); child++) {
            append(input, column.child(child), false);
        }
    }

    static byte[] readValidity(Input input, int length) {
        return input.readBytes(input.readBoolean() ? (int) Sizes.bytesOfBits(length) : 0);
    }

    static void forEachNull(byte[] validity, int length, IntConsumer action) {
        if (validity.length > 0) {
            BitSet valid = BitSet.valueOf(validity);
            for (int index = valid.nextClearBit(0); index < length; index = valid.nextClearBit(index + 1)) {
                action.accept(index);
            }
        }
    }

    /** Reads the sizes of strings or lists, appends them to the column as offsets, and returns their sum. */
    private static int readSizes(Input input, int length, ColumnBuilder column) {
        PackedIntegers group = new PackedIntegers(length);
        long[] numbers = group.numbers();
        long end = column.endOffset();
        for (int first = 0; first < length; first += numbers.length) {
            int count = Math.min(numbers.length, length - first);
            group.read(count, input);
            long offsets = column.addOffsets(count);
            for (int index = 0; index < count; index++) {
                end += numbers[index];
                PlatformDependent.putInt(offsets + (long) index * Integer.BYTES, (int) end);
            }
        }
        return Math.toIntExact(end) - column.endOffset();
    }

    private static void readNumbers(Input input, int length, int width, ColumnBuilder column) {
        PackedIntegers group = new PackedIntegers(length);
        for (int first = 0; first < length; first += PackedIntegers.GROUP) {
            int count = Math.min(PackedIntegers.GROUP, length - first);
            long address = column.addValues(count);
            for (long lane = address; lane < address + width; lane += Long.BYTES) {
                group.read(count, input);
                store(group.numbers(), count, lane, width);
            }
        }
    }

    private static void store(long[] numbers, int count, long address, int width) {
        for (int index = 0; index < count; index++) {
            long at = address + (long) index * width;
            if (width >= Long.BYTES) {
                PlatformDependent.putLong(at, numbers[index]);
            } else if (width == Integer.BYTES) {
                PlatformDependent.putInt(at, (int) numbers[index]);
            } else if (width == Short.BYTES) {
                PlatformDependent.putShort(at, (short) numbers[index]);
            } else {
                PlatformDependent.putByte(at, (byte) numbers[index]);
            }
        }
    }

    private static boolean isSet(byte[] bits, int index) {
        return (bits[index >> 3] & (1 << (index & 7))) != 0;
    }
}
