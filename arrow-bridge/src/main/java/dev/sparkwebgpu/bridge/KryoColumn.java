package dev.sparkwebgpu.bridge;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.FieldVector;

/**
 * An Arrow vector of any type as bytes on the heap, for the cache and for spills. The bytes are for this release's own
 * processes, and are not a stored format.
 *
 * <p>They are its length, its validity if it has nulls, its values, then its children. Offsets are written as sizes,
 * which are smaller and compress far better.
 */
public final class KryoColumn {
    private KryoColumn() {}

    public static byte[] write(ColumnType type, FieldVector vector) {
        Output output = new Output(Math.toIntExact(mostBytes(type, vector)));
        write(type, vector, output);
        return output.toBytes();
    }

    private static long mostBytes(ColumnType type, FieldVector vector) {
        int length = vector.getValueCount();
        long bytes = 2L * Long.BYTES + Sizes.bytesOfBits(length) + ArrowFields.valueBytes(type, length);
        if (ArrowFields.hasOffsets(type)) {
            // A size takes up to five bytes.
            bytes += length + (ArrowFields.isText(type) ? offset(vector, length) : 0L);
        }
        for (int child = 0; child < type.children().size(); child++) {
            bytes += mostBytes(
                    type.children().get(child), vector.getChildrenFromFields().get(child));
        }
        return bytes;
    }

    private static void write(ColumnType type, FieldVector vector, Output output) {
        int length = vector.getValueCount();
        boolean hasNulls = vector.getNullCount() > 0;
        output.writeInt(length);
        output.writeBoolean(hasNulls);
        if (hasNulls) {
            copy(vector.getValidityBuffer(), Sizes.bytesOfBits(length), output);
        }
        if (ArrowFields.hasOffsets(type)) {
            for (int index = 0; index < length; index++) {
                output.writeVarInt(offset(vector, index + 1) - offset(vector, index), true);
            }
        }
        if (type instanceof ScalarType) {
            long bytes = ArrowFields.isText(type) ? offset(vector, length) : ArrowFields.valueBytes(type, length);
            copy(vector.getDataBuffer(), bytes, output);
        }
        for (int child = 0; child < type.children().size(); child++) {
            write(type.children().get(child), vector.getChildrenFromFields().get(child), output);
        }
    }

    private static int offset(FieldVector vector, int index) {
        return index == 0 ? 0 : MemoryUtil.getInt(vector.getOffsetBufferAddress() + (long) index * Integer.BYTES);
    }

    private static void copy(ArrowBuf buffer, long bytes, Output output) {
        buffer.getBytes(0, output.getBuffer(), output.position(), (int) bytes);
        output.setPosition(output.position() + (int) bytes);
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
