package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/**
 * Rounds a number to decimal digits, which may be negative. A floating-point number goes either to its own type, by a
 * rule for ties, or to a long with no digits.
 */
public record Rounding(RoundingRule rule, int digits) implements StrictOperation {
    /** Larger powers of ten are not exact as doubles. */
    public static final int MOST_FLOAT_DIGITS = 22;

    @Override
    public boolean failsInAnyMode(List<Expr> arguments) {
        return arguments.get(0).type() instanceof FixedPoint decimal && decimal.precision() == DecimalMath.MOST_DIGITS;
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value operand = operands.get(0);
        if (FloatMath.handles(operand.type())) {
            return ofFloat(emitter, type, operand);
        }
        DecimalMath math = new DecimalMath(emitter);
        DecimalMath.Exact exact = math.exact(operand);
        DecimalMath.Exact rounded = math.rescale(exact, Math.min(digits, exact.scale()), rule);
        if (type instanceof FixedPoint) {
            Outcome fitted = math.fit(rounded, type);
            return Outcome.of(fitted.code()).doubtIf(Flag.PRECISION, fitted.invalid());
        }
        DecimalMath.Exact whole = math.rescale(rounded, 0, rule);
        return new IntegerMath(emitter, type).narrow(whole.code(), whole.register());
    }

    private Outcome ofFloat(Emitter emitter, ScalarType type, Value operand) {
        FloatMath math = new FloatMath(emitter, operand.type());
        String wide = math.widen(operand.code());
        if (type == Primitive.LONG) {
            return Outcome.of(emitter.let("double_to_i64($0, $1)", wide, rule));
        }
        String rounded = emitter.let("double_round($0, $1, $2, $3)", wide, digits, FloatMath.unitScale(digits), rule);
        String value = emitter.let("$0.value", rounded);
        String doubt = emitter.let("!$0.known", rounded);
        if (type == Primitive.FLOAT && digits > 0) {
            doubt = emitter.let("$0 || double_is_float_tie($1)", doubt, value);
        }
        return Outcome.of(math.narrow(value)).doubtIf(Flag.PRECISION, doubt);
    }
}
