package dev.sparkwebgpu.kernels.shader.reflect;

/** A mistake in WGSL source. The message reads "line N: cause". */
public final class WgslException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int line;

    public WgslException(int line, String cause) {
        super("line " + line + ": " + cause);
        this.line = line;
    }

    /** Counted from 1. */
    public int line() {
        return line;
    }
}
