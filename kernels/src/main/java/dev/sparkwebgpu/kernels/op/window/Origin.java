package dev.sparkwebgpu.kernels.op.window;

import java.io.Serializable;

/** The source of a column that a window's last select reads in addition to the rows' own columns. */
sealed interface Origin extends Serializable {
    /** A column of the program's input, by its flat number. */
    record Given(int column) implements Origin {}

    /** A column that the first select wrote. */
    record Operand(int column) implements Origin {}

    /** {@link Segments#numbers}. */
    record Numbers(Bound.Edge of) implements Origin {}

    /** {@link Segments#starts}. */
    record Starts(Bound.Edge of) implements Origin {}

    /** One end of each row's frame. */
    record Places(RangeEnd of) implements Origin {}

    /** A column of a fold's result. */
    record Folded(int fold, int column) implements Origin {}
}
