package dev.sparkwebgpu.kernels.column;

import java.util.List;

/** A struct of one or more fields, which are known by position. */
public record StructOf(List<ColumnType> children) implements ColumnType {
    public StructOf {
        children = List.copyOf(children);
    }
}
