package dev.sparkwebgpu.kernels.column;

/** How a kernel holds a value. */
public enum Register {
    BOOL("bool"),
    /** With the sign extended, if the type is narrower. */
    INT("i32"),
    LONG("i64"),
    /** The raw bits of the number, as for {@link #DOUBLE}. */
    FLOAT("u32"),
    DOUBLE("u64"),
    BIG("Big"),
    /** One or more pieces, each an address and a size. */
    TEXT("Piece");

    private final String wgsl;

    Register(String wgsl) {
        this.wgsl = wgsl;
    }

    public String wgsl() {
        return wgsl;
    }
}
