package dev.sparkwebgpu.kernels.expr.regex;

import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** Functions of a text and the {@link RegexProgram#table} of a pattern. */
public enum Matching implements StrictOperation {
    FINDS,
    /** Where the first match begins, in characters from 1, or else 0. */
    POSITION,
    /** The program's group in the first match, or else an empty text. */
    EXTRACT,
    EXTRACT_OR_NULL,
    COUNT,
    /** The program's group in one of the matches that {@link #COUNT} counts, by its index from 0. */
    ELEMENT,
    /** A third operand is the character at which to begin, counted from 1. */
    REPLACE;

    static final int INTERPRETER_SIZE = 250;
    private static final int USUAL_BYTES = 128;

    @Override
    public int codeSize() {
        return INTERPRETER_SIZE;
    }

    @Override
    public int heapBytes(List<Expr> arguments) {
        return this == REPLACE ? USUAL_BYTES : 0;
    }

    @Override
    public int pieces(List<Expr> arguments) {
        return this == REPLACE ? 1 : arguments.get(0).pieces();
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value text = operands.get(0);
        String program = operands.get(1).code();
        if (this == REPLACE) {
            String made = emitter.let(
                    "regex_replaced($0, $1, $2, $3u)", text, program, operands.get(2), Flag.LONGEST_TEXT_BYTES);
            return doubted(emitter, Outcome.of(emitter.let("$0.piece", made)), text, made)
                    .doubtIf(Flag.TOO_LONG, emitter.let("$0.too_long", made));
        }
        Object index = this == ELEMENT ? operands.get(2) : this == COUNT ? "-1" : "0";
        String walk = emitter.let("regex_matches($0, $1, $2)", text, program, index);
        Outcome outcome =
                switch (this) {
                    case FINDS -> Outcome.of(emitter.let("$0.count > 0u", walk));
                    case POSITION -> Outcome.of(emitter.let("regex_position($0, $1)", text, walk));
                    case COUNT -> count(emitter, walk);
                    case EXTRACT_OR_NULL ->
                        part(emitter, text, walk).invalidIf(emitter.let("$0.range.x == REGEX_UNSET", walk));
                    default -> part(emitter, text, walk);
                };
        // The size of a list has raised the doubts of its elements.
        return this == ELEMENT ? outcome : doubted(emitter, outcome, text, walk);
    }

    static Outcome count(Emitter emitter, String walk) {
        return Outcome.of(emitter.let("i32($0.count)", walk))
                .doubtIf(Flag.TOO_LONG, emitter.let("regex_list_is_too_long($0)", walk));
    }

    static Outcome part(Emitter emitter, Value text, String walk) {
        return Outcome.of(emitter.clipped(text, emitter.let("$0.range", walk)));
    }

    static Outcome doubted(Emitter emitter, Outcome outcome, Value text, String result) {
        // Spark matches Java strings, in which bytes that are not valid have been replaced.
        return outcome.doubtIf(Flag.INVALID_UTF8, emitter.let("!text_is_utf8($0)", text))
                .doubtIf(Flag.STEP_BUDGET, emitter.let("$0.doubt == REGEX_EXHAUSTED", result))
                .doubtIf(Flag.UNUSUAL_CHARACTER, emitter.let("$0.doubt == REGEX_UNDECIDED", result));
    }
}
