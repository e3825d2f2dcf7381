package dev.sparkwebgpu.planner.cost;

/** The number of values and bytes that one row has in some columns. Each element of an array counts as a value. */
public record RowWidth(double values, double bytes) {
    static final RowWidth NONE = new RowWidth(0, 0);

    RowWidth plus(RowWidth other) {
        return new RowWidth(values + other.values, bytes + other.bytes);
    }
}
