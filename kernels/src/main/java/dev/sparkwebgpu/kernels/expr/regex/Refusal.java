package dev.sparkwebgpu.kernels.expr.regex;

/** Why a pattern has no program. */
public enum Refusal {
    INVALID("the pattern is not valid"),
    SYNTAX("the pattern has \\G, \\X, \\b{g}, the flag x or c, or a quantifier that follows no item"),
    CHARACTER("the pattern has half of a surrogate pair, or a letter whose case Java folds in two ways"),
    REFERENCE("a back reference ignores case, or does not follow its group"),
    CAPTURE("a group that is read lies in a lookaround, an atomic group or a repetition of fixed length"),
    LINE_BREAK("the pattern has \\R in a repeated group"),
    SIZE("the pattern or a lookbehind in it is too large"),
    GROUP("the pattern has no such group"),
    REPLACEMENT("the replacement is not valid");

    private final String reason;

    Refusal(String reason) {
        this.reason = reason;
    }

    public String reason() {
        return reason;
    }

    /** Stops the compilation of a pattern if a condition holds. */
    void when(boolean condition) {
        if (condition) {
            throw new RefusedException(this);
        }
    }

    static final class RefusedException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final Refusal refusal;

        RefusedException(Refusal refusal) {
            super(refusal.reason);
            this.refusal = refusal;
        }
    }
}
