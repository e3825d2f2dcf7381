package dev.sparkwebgpu.kernels.op.select;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Expr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One flat output column.
 *
 * @param column its position when each list and struct is followed by its children
 * @param elements how to write a list's elements
 * @param inherited what those read as {@link Inherited}
 */
record OutputColumn(
        int column, ColumnType type, Expr value, @Nullable Layer elements, List<Expr> inherited) {
    /** How many addresses a kernel gets for a column: its validity, its values or counts, and its pieces' addresses. */
    static final int ADDRESSES = 3;

    boolean isText() {
        return type instanceof ScalarType scalar && scalar.register() == Register.TEXT;
    }

    /** How many counts each row leaves in scratch for a prefix sum: a list's size, or the size of each piece. */
    int countsPerRow() {
        return elements != null ? 1 : isText() ? value.pieces() : 0;
    }

    /** The bits of output for each row, without validity, string bytes or list elements. */
    int bitsPerRow() {
        return countsPerRow() > 0 ? Integer.SIZE : type instanceof ScalarType scalar ? scalar.bits() : 0;
    }
}
