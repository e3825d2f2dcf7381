package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** Arithmetic on numbers of one kind. Decimals may differ in precision and scale. */
public enum Arithmetic implements StrictOperation {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    /** Division that truncates to a long. */
    QUOTIENT,
    REMAINDER,
    /** The remainder, plus the divisor if it is negative. */
    POSITIVE_REMAINDER,
    NEGATE,
    ABS,
    SQRT,
    IS_NAN;

    @Override
    public boolean failsInAnyMode(List<Expr> arguments) {
        if (!(arguments.get(0).type() instanceof FixedPoint left)) {
            return false;
        }
        return switch (this) {
            case NEGATE, ABS -> left.precision() > DecimalMath.DIGITS_KEPT_BY_NEGATION;
            case QUOTIENT, REMAINDER, POSITIVE_REMAINDER ->
                !DecimalMath.quotientFits(
                        left.precision(),
                        left.scale(),
                        ((FixedPoint) arguments.get(1).type()).scale());
            default -> false;
        };
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value left = operands.get(0);
        Value right = operands.get(operands.size() - 1);
        if (left.type() instanceof FixedPoint) {
            return new DecimalMath(emitter).apply(this, type, left, right);
        }
        return FloatMath.handles(left.type())
                ? new FloatMath(emitter, left.type()).apply(this, left.code(), right.code())
                : new IntegerMath(emitter, left.type()).apply(this, left.code(), right.code());
    }
}
