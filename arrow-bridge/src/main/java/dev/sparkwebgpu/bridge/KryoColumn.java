package dev.sparkwebgpu.bridge;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.FieldVector;

/**
 * An Arrow vector of any type as bytes on the heap, for the cache, spills and shuffles. The bytes are for this release's own
 * processes, and are not a stored format.
 *
 * <p>They are its length, its validity if it has nulls, its values, then its children. Offsets are written as sizes,
 * which are smaller and compress far better.
 */
public final class KryoColumn {
    private static final int HEADER_BYTES = Integer.BYTES + 1;

    private KryoColumn() {}

    public static byte[] write(ColumnType type, FieldVector vector) {
        return write(type, vector, RowChoice.range(0, vector.getValueCount()));
    }

    public static byte[] write(ColumnType type, FieldVector vector, RowChoice rows) {
        // Exact for values of fixed width with no nulls, which then need no second copy.
        Output output = new Output(Math.toIntExact(HEADER_BYTES + ArrowFields.valueBytes(type, rows.count())), -1);
        write(type, vector, rows, output);
        return output.position() == output.getBuffer().length ? output.getBuffer() : output.toBytes();
    }

    private static void write(ColumnType type, FieldVector vector, RowChoice rows, Output output) {
        byte[] validity = bits(vector.getValidityBuffer().memoryAddress(), rows);
        boolean hasNulls = BitSet.valueOf(validity).nextClearBit(0) < rows.count();
        output.writeInt(rows.count());
        output.writeBoolean(hasNulls);
        if (hasNulls) {
            output.writeBytes(validity);
        }
        IntUnaryOperator offset = ArrowFields.hasOffsets(type) ? offsets(vector) : row -> row;
        for (int index = 0; ArrowFields.hasOffsets(type) && index < rows.count(); index++) {
            output.writeVarInt(offset.applyAsInt(rows.row(index) + 1) - offset.applyAsInt(rows.row(index)), true);
        }
        if (type == Primitive.BOOLEAN) {
            output.writeBytes(bits(vector.getDataBufferAddress(), rows));
        } else if (type instanceof ScalarType scalar) {
            writeValues(vector.getDataBufferAddress(), Math.max(scalar.bits() / Byte.SIZE, 1), offset, rows, output);
        }
        for (int child = 0; child < type.children().size(); child++) {
            write(
                    type.children().get(child),
                    vector.getChildrenFromFields().get(child),
                    type instanceof ListOf ? rows.contents(offset) : rows,
                    output);
        }
    }

    private static IntUnaryOperator offsets(FieldVector vector) {
        long address = vector.getOffsetBufferAddress();
        return row -> row == 0 ? 0 : MemoryUtil.getInt(address + (long) row * Integer.BYTES);
    }

    private static byte[] bits(long address, RowChoice rows) {
        byte[] bits = new byte[(int) Sizes.bytesOfBits(rows.count())];
        int index = 0;
        // Whole bytes of a range at once. The second byte that is read holds a later row of it.
        for (; index + Byte.SIZE < rows.stretch(); index += Byte.SIZE) {
            int row = rows.row(index);
            bits[index >> 3] = (byte) (MemoryUtil.getShort(address + (row >> 3)) >> (row & 7));
        }
        for (; index < rows.count(); index++) {
            int row = rows.row(index);
            bits[index >> 3] |= (byte) (((MemoryUtil.getByte(address + (row >> 3)) >> (row & 7)) & 1) << (index & 7));
        }
        return bits;
    }

    private static void writeValues(long address, int width, IntUnaryOperator offset, RowChoice rows, Output output) {
        for (int index = 0; index < rows.count(); index += rows.stretch()) {
            long start = offset.applyAsInt(rows.row(index));
            int bytes = Math.toIntExact((offset.applyAsInt(rows.row(index) + rows.stretch()) - start) * width);
            int position = output.position();
            if (output.getBuffer().length - position < bytes) {
                output.setBuffer(
                        Arrays.copyOf(output.getBuffer(), Math.max(Math.addExact(position, bytes), 2 * position)), -1);
            }
            MemoryUtil.copyFromMemory(address + start * width, output.getBuffer(), position, bytes);
            output.setPosition(position + bytes);
        }
    }

    /** Adds the values to a column of the type that they were written with. */
    public static void append(byte[] bytes, ColumnBuilder column) {
        append(new Input(bytes), column);
    }

    private static void append(Input input, ColumnBuilder column) {
        int length = input.readInt();
        int first = column.length();
        byte[] validity = input.readBytes(input.readBoolean() ? (int) Sizes.bytesOfBits(length) : 0);
        ColumnType type = column.type();
        if (ArrowFields.hasOffsets(type)) {
            int start = column.endOffset();
            int end = start;
            for (int index = 0; index < length; index++) {
                end = Math.addExact(end, input.readVarInt(true));
                column.addOffset(end);
            }
            if (ArrowFields.isText(type)) {
                copy(input, end - start, column.addTextBytes(end - start));
            }
        } else if (type == Primitive.BOOLEAN) {
            byte[] bits = input.readBytes((int) Sizes.bytesOfBits(length));
            for (int index = 0; index < length; index++) {
                column.addBoolean(isSet(bits, index));
            }
        } else if (type instanceof ScalarType) {
            copy(input, (int) ArrowFields.valueBytes(type, length), column.addValues(length));
        } else {
            IntStream.range(0, length).forEach(index -> column.addStruct());
        }
        for (int index = 0; validity.length > 0 && index < length; index++) {
            if (!isSet(validity, index)) {
                column.setNull(first + index);
            }
        }
        for (int child = 0; child < type.children().size(); child++) {
            append(input, column.child(child));
        }
    }

    private static boolean isSet(byte[] bits, int index) {
        return (bits[index >> 3] & (1 << (index & 7))) != 0;
    }

    private static void copy(Input input, int bytes, long address) {
        MemoryUtil.copyToMemory(input.getBuffer(), input.position(), address, bytes);
        input.skip(bytes);
    }
}
