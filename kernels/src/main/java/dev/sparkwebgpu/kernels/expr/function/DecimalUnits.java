package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import java.util.List;

/** A decimal times a long of at most 11 digits, as a whole number of months or microseconds. */
public enum DecimalUnits implements StrictOperation {
    /** Toward zero. */
    TRUNCATED,
    /** Half up, after Spark has rounded the product to 34 digits or more. */
    ROUNDED;

    private static final int UNIT_DIGITS = 11;
    // Of 34 digits, a product that fits a long keeps more than this many after the point.
    private static final int PLACES_KEPT = 14;

    @Override
    public int codeSize() {
        return 30;
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        DecimalMath math = new DecimalMath(emitter);
        DecimalMath.Exact decimal = math.exact(operands.get(0));
        DecimalMath.Exact product = new DecimalMath.Exact(
                emitter.let("big_multiply($0, big_of($1))", math.big(decimal), operands.get(1)),
                Math.max(decimal.digits(), FixedPoint.LONG_DIGITS) + UNIT_DIGITS,
                decimal.scale());
        DecimalMath.Exact whole = math.rescale(product, 0, this == ROUNDED ? RoundingRule.HALF_UP : RoundingRule.DOWN);
        Outcome outcome = new IntegerMath(emitter, type).narrow(whole.code(), whole.register());
        if (this == TRUNCATED || decimal.scale() <= PLACES_KEPT) {
            return outcome;
        }
        DecimalMath.Exact roundedTwice =
                math.rescale(math.rescale(product, PLACES_KEPT, RoundingRule.HALF_UP), 0, RoundingRule.HALF_UP);
        return outcome.doubtIf(Flag.PRECISION, emitter.let("any($0 != $1)", math.big(whole), math.big(roundedTwice)));
    }
}
