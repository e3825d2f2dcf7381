package dev.sparkwebgpu.bridge.parquet;

import dev.sparkwebgpu.kernels.op.decode.Format;
import dev.sparkwebgpu.kernels.op.decode.Leaf;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.PrimitiveType;

/**
 * A column of one file, and how its values are read.
 *
 * @param levels the {@link Leaf}'s level for each definition level
 */
public record StoredColumn(ColumnDescriptor descriptor, Format format, List<Integer> levels) {
    private static final int INT96_BYTES = 12;

    /** The bytes of one plain value, or 0 for booleans and for variable-width values. */
    int width() {
        PrimitiveType type = descriptor.getPrimitiveType();
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN, BINARY -> 0;
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case INT96 -> INT96_BYTES;
            case FIXED_LEN_BYTE_ARRAY -> type.getTypeLength();
        };
    }

    boolean isList() {
        return descriptor.getMaxRepetitionLevel() > 0;
    }

    RunReader repetitions(ByteBuffer bytes) {
        return new RunReader(bytes, BytesUtils.getWidthFromMaxInt(descriptor.getMaxRepetitionLevel()));
    }

    /** Reads the definition levels of a page. */
    RunReader definitions(ByteBuffer bytes) {
        return new RunReader(bytes, BytesUtils.getWidthFromMaxInt(levels.size() - 1));
    }
}
