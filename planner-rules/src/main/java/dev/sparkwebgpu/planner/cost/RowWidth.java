package dev.sparkwebgpu.planner.cost;

/** How much one row has in some columns. An array has a value for each element. */
public record RowWidth(double values, double bytes) {
    static final RowWidth NONE = new RowWidth(0, 0);

    RowWidth plus(RowWidth other) {
        return new RowWidth(values + other.values, bytes + other.bytes);
    }
}
