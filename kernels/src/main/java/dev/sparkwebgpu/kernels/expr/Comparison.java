package dev.sparkwebgpu.kernels.expr;

import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import java.util.List;

/** Comparisons of two values of one type, in Spark's order. */
public enum Comparison implements StrictOperation {
    EQUAL("==", "all($0 == $1)"),
    LESS("<", "big_less($0, $1)"),
    LESS_OR_EQUAL("<=", "!big_less($1, $0)"),
    GREATER(">", "big_less($1, $0)"),
    GREATER_OR_EQUAL(">=", "!big_less($0, $1)");

    private final String operator;
    private final String forBig;

    Comparison(String operator, String forBig) {
        this.operator = operator;
        this.forBig = forBig;
    }

    /** The comparison of {@code $0} with {@code $1}. */
    public String template(Register register) {
        return switch (register) {
            case BOOL -> "u32($0) " + operator + " u32($1)";
            case INT, LONG -> "$0 " + operator + " $1";
            case FLOAT -> "float_order($0) " + operator + " float_order($1)";
            case DOUBLE -> "double_order($0) " + operator + " double_order($1)";
            case BIG -> forBig;
            case TEXT -> this == EQUAL ? "text_equals($0, $1)" : "text_compare($0, $1) " + operator + " 0";
        };
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        return Outcome.of(emitter.let(template(operands.get(0).register()), operands.get(0), operands.get(1)));
    }
}
