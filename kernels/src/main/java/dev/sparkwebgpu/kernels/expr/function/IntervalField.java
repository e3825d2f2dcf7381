package dev.sparkwebgpu.kernels.expr.function;

/** The fields of intervals. */
public enum IntervalField {
    YEAR(12),
    MONTH(1),
    DAY(86_400_000_000L),
    HOUR(3_600_000_000L),
    MINUTE(60_000_000),
    SECOND(1_000_000);

    private final long unit;

    IntervalField(long unit) {
        this.unit = unit;
    }

    /** How many months or microseconds one of this field is. */
    public long unit() {
        return unit;
    }

    String wgsl() {
        return "INTERVAL_" + name();
    }
}
