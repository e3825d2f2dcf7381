package dev.sparkwebgpu.kernels.op.encode;

import dev.sparkwebgpu.kernels.column.ScalarType;
import java.util.List;

/**
 * One column of a Parquet file, and where a batch has its values.
 *
 * @param path the batch's column, and each part of it down to the leaf
 * @param width the bytes of a stored value, or 0 for text
 * @param earliest the least date or timestamp that is stored unchanged. An earlier one flags its batch
 */
public record StoredLeaf(List<Node> path, ScalarType type, Form form, int width, long earliest) {
    public static final int MOST_DEPTH = 32;

    /** {@code column} counts each list and struct before its children. */
    public record Node(int column, boolean isOptional, boolean isList) {}

    /** How a value is stored. */
    public enum Form {
        /** Until its page is written, a boolean is an integer of four bytes. */
        BOOLEAN,
        INTEGER,
        FLOATING,
        /** A timestamp in milliseconds. */
        MILLIS,
        /** A timestamp as the nanoseconds of its day, and then the Julian day. */
        INT96,
        /** A decimal of a fixed number of bytes. */
        BIG_ENDIAN,
        /** Text, after its size. */
        SIZED
    }

    public int mostRepetition() {
        return (int) path.stream().filter(Node::isList).count();
    }

    public int mostDefinition() {
        return mostRepetition() + (int) path.stream().filter(Node::isOptional).count();
    }
}
