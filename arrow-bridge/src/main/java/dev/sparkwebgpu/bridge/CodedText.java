package dev.sparkwebgpu.bridge;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.sparkwebgpu.kernels.op.pack.TextCoder;
import io.netty.util.internal.PlatformDependent;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The form that a {@link KryoColumn} of text may have if its values are few. After the validity come a code for each row, as
 * {@link PackedIntegers}, and then the dictionary: the number of its values, a byte for the size of each, and their bytes.
 */
final class CodedText {
    private final byte[] column;
    // Where each value of the dictionary begins in the column, and then where the last one ends.
    private final int[] starts;

    private CodedText(byte[] column, int[] starts) {
        this.column = column;
        this.starts = starts;
    }

    /** The dictionary's bytes in a column. No value has more than {@link TextCoder#LONGEST_BYTES}. */
    static byte[] dictionaryOf(List<byte[]> values) {
        Output output = new Output(Long.SIZE, -1);
        output.writeInt(values.size());
        values.forEach(value -> output.writeByte(value.length));
        values.forEach(output::writeBytes);
        return output.toBytes();
    }

    /** Reads the dictionary. The input is at the column's first code, and stays there. */
    static CodedText read(Input codes, int rows) {
        int first = codes.position();
        PackedIntegers.skip(rows, codes);
        int[] starts = new int[codes.readInt() + 1];
        starts[0] = codes.position() + starts.length - 1;
        for (int code = 1; code < starts.length; code++) {
            starts[code] = starts[code - 1] + codes.readByteUnsigned();
        }
        codes.setPosition(first);
        return new CodedText(codes.getBuffer(), starts);
    }

    int values() {
        return starts.length - 1;
    }

    int size(int code) {
        return starts[code + 1] - starts[code];
    }

    /** The bytes of all values, end to end. */
    ByteBuffer bytes() {
        return ByteBuffer.wrap(column, starts[0], starts[values()] - starts[0]);
    }

    void appendRows(Input codes, int rows, ColumnBuilder target) {
        PackedIntegers group = new PackedIntegers(rows);
        for (int first = 0; first < rows; first += PackedIntegers.GROUP) {
            int count = Math.min(PackedIntegers.GROUP, rows - first);
            group.read(count, codes);
            for (int index = 0; index < count; index++) {
                int code = (int) group.numbers()[index];
                PlatformDependent.copyMemory(column, starts[code], target.addText(size(code)), size(code));
            }
        }
    }
}
