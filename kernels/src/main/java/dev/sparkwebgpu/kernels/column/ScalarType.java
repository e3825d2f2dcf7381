package dev.sparkwebgpu.kernels.column;

import java.util.List;

/** A type with no children. */
public sealed interface ScalarType extends ColumnType permits Primitive, FixedPoint {
    /** The width of a value in Arrow, or 0 for strings and binary values. */
    int bits();

    Register register();

    @Override
    default List<ColumnType> children() {
        return List.of();
    }
}
