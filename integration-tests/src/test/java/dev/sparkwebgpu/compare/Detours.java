package dev.sparkwebgpu.compare;

import dev.sparkwebgpu.kernels.op.select.SelectPlan;

/** SQL that gives a value unchanged, but by one of the ways out of the GPU. */
public final class Detours {
    /** The reason that {@link #onSpark} gives its operator. */
    public static final String TOO_DEEP = "an expression is nested more than " + SelectPlan.MOST_DEPTH + " deep";

    private Detours() {}

    /**
     * Has Spark replay each batch in which a condition holds. A kernel computes both sides of a sum and so meets a division by zero, which Spark skips after the null. It needs ANSI mode.
     */
    static String replayedIf(String condition, String value) {
        return "IF(coalesce(IF(%1$s, NULL, 0) + 1 div IF(%1$s, 0, 2), 0) = 0, %2$s, NULL)".formatted(condition, value);
    }

    /**
     * Two more results for an aggregate, which leave its final half to Spark. One is too deep for a stage, and cannot move to a
     * projection, because it shares a part that can fail with the other. It needs ANSI mode.
     */
    static String finalHalfOnSpark() {
        return onSpark("string(7 div count(*))") + ", 7 div count(*) + 1";
    }

    /** Leaves the expression around a string to Spark's own operator, because it is too deep for a stage. */
    public static String onSpark(String text) {
        int depth = SelectPlan.MOST_DEPTH + 2;
        return "reverse(".repeat(depth) + text + ")".repeat(depth);
    }
}
