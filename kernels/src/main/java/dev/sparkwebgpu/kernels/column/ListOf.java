package dev.sparkwebgpu.kernels.column;

import java.util.List;

/** A list of any length. */
public record ListOf(ColumnType element) implements ColumnType {
    @Override
    public List<ColumnType> children() {
        return List.of(element);
    }
}
