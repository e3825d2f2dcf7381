package dev.sparkwebgpu.kernels.column;

/** How a kernel holds a value. */
public enum Register {
    BOOL("bool"),
    /** With the sign extended, if the type is narrower. */
    INT("i32"),
    LONG("i64"),
    /** The bits, as for {@link #DOUBLE}. */
    FLOAT("u32"),
    DOUBLE("u64"),
    BIG("Big"),
    /** One or more pieces. */
    TEXT("Piece");

    private final String wgsl;

    Register(String wgsl) {
        this.wgsl = wgsl;
    }

    public String wgsl() {
        return wgsl;
    }
}
