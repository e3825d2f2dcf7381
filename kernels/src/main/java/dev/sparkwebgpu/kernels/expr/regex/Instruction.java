package dev.sparkwebgpu.kernels.expr.regex;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of the interpreter in regex.wgsl, which says what each kind does with its operands.
 *
 * @param next the index of the instruction that follows on success
 * @param options the option bits of a run
 */
record Instruction(
        Kind kind,
        int next,
        int first,
        int second,
        int options,
        @Nullable CharacterSet set) {
    /** A run may have to give characters back. */
    static final int GIVES_BACK = 1;
    /** Where a pattern that begins with this run fails, it also fails at each later start within the run. */
    static final int LEADS = 2;

    /** The numbers are those of the constants in regex.wgsl. */
    enum Kind {
        MATCH(0),
        FAIL(1),
        CHARACTER(2),
        FORK(3),
        SAVE(4),
        PROGRESS(5),
        ENTER(6),
        CUT(7),
        ARRIVE(8),
        REFERENCE(9),
        RUN(10),
        WORD_BOUNDARY(11),
        ANCHOR(12),
        BACK(13);

        final int number;

        Kind(int number) {
            this.number = number;
        }
    }

    static Instruction of(Kind kind, int next, int first, int second) {
        return new Instruction(kind, next, first, second, 0, null);
    }

    /** The instructions that can follow this one when it consumes nothing. */
    List<Integer> successorsInPlace() {
        return switch (kind) {
            case MATCH, FAIL, CHARACTER, BACK -> List.of();
            case FORK -> List.of(next, first);
            case PROGRESS -> List.of(next, second);
            case RUN -> first == 0 ? List.of(next) : List.of();
            default -> List.of(next);
        };
    }
}
