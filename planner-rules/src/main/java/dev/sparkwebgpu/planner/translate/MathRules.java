package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Mathematics;
import dev.sparkwebgpu.runtime.column.Datums;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Acos;
import org.apache.spark.sql.catalyst.expressions.Acosh;
import org.apache.spark.sql.catalyst.expressions.Asin;
import org.apache.spark.sql.catalyst.expressions.Asinh;
import org.apache.spark.sql.catalyst.expressions.Atan;
import org.apache.spark.sql.catalyst.expressions.Atan2;
import org.apache.spark.sql.catalyst.expressions.Atanh;
import org.apache.spark.sql.catalyst.expressions.Cbrt;
import org.apache.spark.sql.catalyst.expressions.Cos;
import org.apache.spark.sql.catalyst.expressions.Cosh;
import org.apache.spark.sql.catalyst.expressions.Cot;
import org.apache.spark.sql.catalyst.expressions.Csc;
import org.apache.spark.sql.catalyst.expressions.Exp;
import org.apache.spark.sql.catalyst.expressions.Expm1;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Factorial;
import org.apache.spark.sql.catalyst.expressions.Hypot;
import org.apache.spark.sql.catalyst.expressions.Log;
import org.apache.spark.sql.catalyst.expressions.Log10;
import org.apache.spark.sql.catalyst.expressions.Log1p;
import org.apache.spark.sql.catalyst.expressions.Log2;
import org.apache.spark.sql.catalyst.expressions.Logarithm;
import org.apache.spark.sql.catalyst.expressions.NaNvl;
import org.apache.spark.sql.catalyst.expressions.Pow;
import org.apache.spark.sql.catalyst.expressions.Rint;
import org.apache.spark.sql.catalyst.expressions.Sec;
import org.apache.spark.sql.catalyst.expressions.Signum;
import org.apache.spark.sql.catalyst.expressions.Sin;
import org.apache.spark.sql.catalyst.expressions.Sinh;
import org.apache.spark.sql.catalyst.expressions.Tan;
import org.apache.spark.sql.catalyst.expressions.Tanh;
import org.apache.spark.sql.catalyst.expressions.ToDegrees;
import org.apache.spark.sql.catalyst.expressions.ToRadians;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.catalyst.expressions.WidthBucket;

/** Exponentials, logarithms, trigonometry and the other functions of doubles. */
final class MathRules {
    static final List<FunctionRule<?>> ALL = List.of(
            FunctionRule.plain(Exp.class, "`exp`", Mathematics.EXP),
            FunctionRule.plain(Expm1.class, "`expm1`", Mathematics.EXPM1),
            FunctionRule.plain(Log.class, "`ln`", Mathematics.LOG),
            FunctionRule.of(Logarithm.class, "`log`", (log, call) -> ratio(log(call.scalar(1)), logOfBase(log, call))),
            FunctionRule.of(Log2.class, "`log2`", (log, call) -> ratio(log(call.scalar(0)), number(StrictMath.log(2)))),
            FunctionRule.plain(Log10.class, "`log10`", Mathematics.LOG10),
            FunctionRule.plain(Log1p.class, "`log1p`", Mathematics.LOG1P),
            FunctionRule.of(Pow.class, "`pow`, `power`", MathRules::power),
            FunctionRule.plain(Cbrt.class, "`cbrt`", Mathematics.CBRT),
            FunctionRule.plain(Hypot.class, "`hypot`", Mathematics.HYPOT),
            FunctionRule.plain(Sin.class, "`sin`", Mathematics.SIN),
            FunctionRule.plain(Cos.class, "`cos`", Mathematics.COS),
            FunctionRule.plain(Tan.class, "`tan`", Mathematics.TAN),
            reciprocal(Cot.class, "`cot`", Mathematics.TAN),
            reciprocal(Sec.class, "`sec`", Mathematics.COS),
            reciprocal(Csc.class, "`csc`", Mathematics.SIN),
            FunctionRule.plain(Asin.class, "`asin`", Mathematics.ASIN),
            FunctionRule.plain(Acos.class, "`acos`", Mathematics.ACOS),
            FunctionRule.plain(Atan.class, "`atan`", Mathematics.ATAN),
            FunctionRule.plain(Atan2.class, "`atan2`", Mathematics.ATAN2),
            FunctionRule.plain(Sinh.class, "`sinh`", Mathematics.SINH),
            FunctionRule.plain(Cosh.class, "`cosh`", Mathematics.COSH),
            FunctionRule.plain(Tanh.class, "`tanh`", Mathematics.TANH),
            inverseHyperbolic(Asinh.class, "`asinh`", 1, Mathematics.TEXTBOOK_ASINH, Mathematics.PRECISE_ASINH),
            inverseHyperbolic(Acosh.class, "`acosh`", -1, Mathematics.TEXTBOOK_ACOSH, Mathematics.PRECISE_ACOSH),
            FunctionRule.plain(Atanh.class, "`atanh`", Mathematics.ATANH),
            scaling(ToDegrees.class, "`degrees`", Math.toDegrees(1)),
            scaling(ToRadians.class, "`radians`", Math.toRadians(1)),
            FunctionRule.of(
                    Signum.class,
                    "`sign`, `signum`",
                    (sign, call) -> apply(Mathematics.SIGNUM, asDouble(call.scalar(0)))),
            FunctionRule.plain(Rint.class, "`rint`", Mathematics.RINT),
            FunctionRule.of(
                    NaNvl.class,
                    "`nanvl`",
                    (nanvl, call) ->
                            Terms.ifElse(Expr.test(Arithmetic.IS_NAN, call.scalar(0)), call.term(1), call.term(0))),
            FunctionRule.plain(Factorial.class, "`factorial`", Mathematics.FACTORIAL),
            FunctionRule.of(WidthBucket.class, "`width_bucket`", (bucket, call) -> widthBucket(call)));

    private MathRules() {}

    private static Expr logOfBase(Logarithm log, Call call) {
        return Literals.valueOf(log.left(), Double.class)
                .filter(base -> base > 0)
                .map(base -> number(StrictMath.log(base)))
                .orElseGet(() -> log(call.scalar(0)));
    }

    /** StrictMath squares by one multiplication, so the commonest power needs none of the general code. */
    private static Expr power(Pow power, Call call) {
        return Literals.valueOf(power.right(), Double.class).equals(Optional.of(2.0))
                ? apply(Mathematics.SQUARE, call.scalar(0))
                : call.apply(Mathematics.POW);
    }

    private static <E extends Expression> FunctionRule<E> reciprocal(Class<E> type, String written, Operation divisor) {
        return FunctionRule.of(type, written, (function, call) -> ratio(number(1), call.apply(divisor)));
    }

    private static <E extends Expression> FunctionRule<E> scaling(Class<E> type, String written, double factor) {
        return FunctionRule.of(
                type, written, (function, call) -> apply(Arithmetic.MULTIPLY, call.scalar(0), number(factor)));
    }

    /**
     * Spark's formulas for ln(x + sqrt(x^2 + unit)) have changed even between patch releases, so trial values tell which
     * one the running Spark has. The oldest overflows on large operands, and has no kernel.
     */
    private static <E extends UnaryExpression> FunctionRule<E> inverseHyperbolic(
            Class<E> type, String written, double unit, Operation textbook, Operation precise) {
        return FunctionRule.<E>of(type, written, (function, call) -> {
                    boolean isTextbook = IntStream.range(1, 32)
                            .mapToDouble(step -> 1 + step / 1e3)
                            .allMatch(x -> sparksAnswer(function, x) == StrictMath.log(x + Math.sqrt(x * x + unit)));
                    return call.apply(isTextbook ? textbook : precise);
                })
                .onlyIf(
                        function -> Double.isFinite(sparksAnswer(function, Double.MAX_VALUE)),
                        "this version of Spark has a formula that overflows");
    }

    private static double sparksAnswer(UnaryExpression function, double operand) {
        return (Double) function.nullSafeEval(operand);
    }

    private static Expr widthBucket(Call call) {
        return call.applyTo(
                Mathematics.WIDTH_BUCKET,
                ErrorMode.LEGACY,
                asDouble(call.scalar(0)),
                asDouble(call.scalar(1)),
                asDouble(call.scalar(2)),
                call.scalar(3));
    }

    /** Spark computes on an interval's count of months or microseconds as a double. */
    private static Expr asDouble(Expr value) {
        return value.type() == Primitive.DOUBLE ? value : apply(Conversion.NUMERIC, Conversion.toLong(value));
    }

    private static Expr log(Expr value) {
        return apply(Mathematics.LOG, value);
    }

    private static Expr ratio(Expr dividend, Expr divisor) {
        return apply(Mathematics.RATIO, dividend, divisor);
    }

    private static Expr number(double value) {
        return Constant.of(Primitive.DOUBLE, Datums.of(value, Primitive.DOUBLE));
    }

    private static Expr apply(Operation operation, Expr... operands) {
        return Expr.of(operation, Primitive.DOUBLE, operands);
    }
}
