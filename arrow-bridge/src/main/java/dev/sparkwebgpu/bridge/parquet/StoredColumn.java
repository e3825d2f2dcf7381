package dev.sparkwebgpu.bridge.parquet;

import dev.sparkwebgpu.kernels.op.decode.Format;
import dev.sparkwebgpu.kernels.op.decode.Leaf;
import dev.sparkwebgpu.kernels.op.decode.Runs;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.PrimitiveType;

/**
 * A column of one file, and how its values are read.
 *
 * @param levels the {@link Leaf}'s level for each definition level
 * @param maySplitBytes whether the encoding {@code BYTE_STREAM_SPLIT} may be read
 */
public record StoredColumn(ColumnDescriptor descriptor, Format format, List<Integer> levels, boolean maySplitBytes) {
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

    boolean isBoolean() {
        return format.equals(Format.INDEX);
    }

    boolean isList() {
        return descriptor.getMaxRepetitionLevel() > 0;
    }

    /** How many of a page's entries are not null. */
    int countValues(Page page) {
        int highest = levels.size() - 1;
        return definitions(page.definitions()).takeLevels(page.entries(), null, new Runs(), 0, highest)[highest];
    }

    RunReader repetitions(ByteBuffer bytes) {
        return new RunReader(bytes, BytesUtils.getWidthFromMaxInt(descriptor.getMaxRepetitionLevel()));
    }

    /** Reads the definition levels of a page. */
    RunReader definitions(ByteBuffer bytes) {
        return new RunReader(bytes, BytesUtils.getWidthFromMaxInt(levels.size() - 1));
    }
}
