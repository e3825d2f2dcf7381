package dev.sparkwebgpu.kernels.expr;

/** What an operation does with an overflow or an invalid operand. */
public enum ErrorMode {
    /** An overflow gives the wrapped or saturated value, and an invalid operand gives null. */
    LEGACY,
    /** Both raise {@link Flag#ERROR}. */
    ANSI,
    /** Both give null. */
    TRY
}
