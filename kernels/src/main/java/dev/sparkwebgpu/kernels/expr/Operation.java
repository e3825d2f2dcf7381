package dev.sparkwebgpu.kernels.expr;

import java.io.Serializable;
import java.util.List;

/**
 * Writes the WGSL of one kind of expression. The code has no branches: both sides of a conditional are computed, so an
 * operation must be safe on arbitrary operands, and reports trouble through its value's flags.
 */
public interface Operation extends Serializable {
    Value emit(Emitter emitter, Expr call);

    /** Whether Spark can raise an error here even with ANSI rules off. */
    default boolean failsInAnyMode(List<Expr> arguments) {
        return false;
    }

    /** About how many bytes of new text this writes to the heap for a row. It must not be 0 if it writes any. */
    default int heapBytes(List<Expr> arguments) {
        return 0;
    }

    /** About how much code this adds to a kernel, as a number of simple operations. Drivers inline every call. */
    default int codeSize() {
        return 1;
    }

    /** The levels of the array loops whose variables a call reads, as bits, given those that its operands read. */
    default int loopsRead(int byOperands) {
        return byOperands;
    }

    /** Whether this declares a variable of its own for its operands, other than as an array loop does. */
    default boolean hasOwnScope() {
        return false;
    }

    /** How many pieces a text result has. */
    default int pieces(List<Expr> arguments) {
        return Math.max(1, arguments.stream().mapToInt(Expr::pieces).max().orElse(0));
    }
}
