package dev.sparkwebgpu.kernels.expr.regex;

import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/**
 * Splits a text. With the operands text, separator and limit it counts the fields. A fourth operand is the index from 0 of
 * a field to give.
 */
public enum Splitting implements StrictOperation {
    /** The separator is a {@link RegexProgram#table}. */
    AT_MATCHES,
    /** The separator is plain text. An empty one lies between any two characters. */
    AT_TEXT,
    /** The separator is empty, and the characters past the limit are dropped. */
    INTO_FIRST_CHARACTERS;

    @Override
    public int codeSize() {
        return this == AT_MATCHES ? Matching.INTERPRETER_SIZE : 20;
    }

    @Override
    public int pieces(List<Expr> arguments) {
        return arguments.get(0).pieces();
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value text = operands.get(0);
        Value separator = operands.get(1);
        boolean counts = operands.size() == 3;
        Object index = counts ? "-1" : operands.get(3);
        String walk = this == AT_MATCHES
                ? emitter.let("regex_fields($0, $1, $2, $3)", text, separator.code(), operands.get(2), index)
                : emitter.let(
                        "regex_plain_fields($0, $1, $2, $3, $4)",
                        text,
                        separator,
                        operands.get(2),
                        index,
                        this == INTO_FIRST_CHARACTERS);
        return counts
                ? Matching.doubted(emitter, Matching.count(emitter, walk), text, walk)
                : Matching.part(emitter, text, walk);
    }
}
