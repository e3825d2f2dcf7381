package dev.sparkwebgpu.kernels.column;

import java.io.Serializable;
import java.util.List;

/** The type of a column that can live on the device. */
public sealed interface ColumnType extends Serializable permits ScalarType, ListOf, StructOf {
    List<ColumnType> children();

    /** How many columns this is when each list and struct is followed by its children. */
    default int flatCount() {
        return 1 + flatCount(children());
    }

    static int flatCount(List<ColumnType> types) {
        return types.stream().mapToInt(ColumnType::flatCount).sum();
    }
}
