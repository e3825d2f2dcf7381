package dev.sparkwebgpu.kernels.device;

/** What a device may lack. It has a capability only if it offers the feature and passes its self-test. */
public enum Capability {
    INT64("64-bit integers"),
    FLOAT64("exact 64-bit floating point"),
    /** Without this, kernels flag the rows that meet a subnormal double. */
    SUBNORMALS("subnormal doubles");

    private final String description;

    Capability(String description) {
        this.description = description;
    }

    @Override
    public String toString() {
        return description;
    }
}
