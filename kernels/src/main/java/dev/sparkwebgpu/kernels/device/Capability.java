package dev.sparkwebgpu.kernels.device;

/** What a device may lack. It has a capability only if it passes the self-test for it. */
public enum Capability {
    INT64(
            "64-bit integers",
            "Spark decodes and writes all Parquet, and computes what has a bigint, a float, a double, a decimal or a timestamp, as well as sums, counts, JSON and CSV"),
    DOUBLE_ADDITION("exact addition of doubles"),
    DOUBLE_MULTIPLICATION("exact multiplication of doubles"),
    DOUBLE_DIVISION("exact division of doubles"),
    DOUBLE_ROOT("exact square roots of doubles"),
    SUBNORMALS("subnormal doubles", "Spark computes the rows that meet one");

    private final String description;
    private final String consequence;

    Capability(String description) {
        this(description, "kernels get the same bits from 64-bit integers, more slowly");
    }

    Capability(String description, String consequence) {
        this.description = description;
        this.consequence = consequence;
    }

    /** What happens on a device that lacks this. */
    String consequence() {
        return consequence;
    }

    @Override
    public String toString() {
        return description;
    }
}
