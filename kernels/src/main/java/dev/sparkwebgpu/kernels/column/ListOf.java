package dev.sparkwebgpu.kernels.column;

import java.util.List;

/**
 * A list of any length.
 *
 * @param isMap whether Spark holds it as a map. Each element is then a struct of a key and a value, and is never null
 */
public record ListOf(ColumnType element, boolean isMap) implements ColumnType {
    public ListOf(ColumnType element) {
        this(element, false);
    }

    public static ListOf map(ColumnType key, ColumnType value) {
        return new ListOf(new StructOf(List.of(key, value)), true);
    }

    @Override
    public List<ColumnType> children() {
        return List.of(element);
    }
}
