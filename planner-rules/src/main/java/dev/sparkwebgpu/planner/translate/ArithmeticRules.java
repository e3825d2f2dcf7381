package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Rounding;
import dev.sparkwebgpu.kernels.expr.function.RoundingRule;
import dev.sparkwebgpu.runtime.column.Datums;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BRound;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Ceil;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Floor;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Round;
import org.apache.spark.sql.catalyst.expressions.RoundBase;
import org.apache.spark.sql.catalyst.expressions.RoundCeil;
import org.apache.spark.sql.catalyst.expressions.RoundFloor;
import org.apache.spark.sql.catalyst.expressions.Sqrt;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;

/** Arithmetic and rounding. */
final class ArithmeticRules {
    static final List<FunctionRule<?>> ALL = List.of(
            overflowing(Add.class, "`+`, `try_add`", Arithmetic.ADD),
            overflowing(Subtract.class, "`-`, `try_subtract`", Arithmetic.SUBTRACT),
            overflowing(Multiply.class, "`*`, `try_multiply`", Arithmetic.MULTIPLY),
            dividing(Divide.class, "`/`, `try_divide`", Arithmetic.DIVIDE),
            dividing(IntegralDivide.class, "`div`", Arithmetic.QUOTIENT),
            dividing(Remainder.class, "`%`, `try_mod`", Arithmetic.REMAINDER),
            dividing(Pmod.class, "`pmod`", Arithmetic.POSITIVE_REMAINDER),
            FunctionRule.of(
                    UnaryMinus.class, "`-x`", (minus, call) -> signed(Arithmetic.NEGATE, minus.failOnError(), call)),
            FunctionRule.of(Abs.class, "`abs`", (abs, call) -> signed(Arithmetic.ABS, abs.failOnError(), call)),
            FunctionRule.plain(Sqrt.class, "`sqrt`", Arithmetic.SQRT),
            FunctionRule.of(Floor.class, "`floor`", (floor, call) -> whole(floor, RoundingRule.FLOOR, call)),
            FunctionRule.of(Ceil.class, "`ceil`", (ceil, call) -> whole(ceil, RoundingRule.CEILING, call)),
            rounding(Round.class, "`round`", RoundingRule.HALF_UP),
            rounding(BRound.class, "`bround`", RoundingRule.HALF_EVEN),
            rounding(RoundFloor.class, "`floor(x, digits)`", RoundingRule.FLOOR),
            rounding(RoundCeil.class, "`ceil(x, digits)`", RoundingRule.CEILING));

    private ArithmeticRules() {}

    static Expr isNegativeZero(Expr floating) {
        return Expr.test(WgslFunction.of("$0 == 0x8000000000000000lu"), NumberCasts.toDouble(floating));
    }

    private static <E extends BinaryArithmetic> FunctionRule<E> overflowing(
            Class<E> type, String written, Arithmetic operation) {
        return FunctionRule.of(type, written, (arithmetic, call) -> {
            if (isInterval(call.type())) {
                return call.apply(operation, modeOf(arithmetic) == ErrorMode.TRY ? ErrorMode.TRY : ErrorMode.ANSI);
            }
            // Spark gives a decimal result all the digits that it can need, unless those are more than it allows.
            boolean alwaysFits = isFloat(call.type())
                    || (call.type() instanceof FixedPoint decimal && decimal.precision() < DecimalType.MAX_PRECISION());
            return call.apply(operation, alwaysFits ? ErrorMode.LEGACY : modeOf(arithmetic));
        });
    }

    private static <E extends BinaryArithmetic> FunctionRule<E> dividing(
            Class<E> type, String written, Arithmetic operation) {
        return FunctionRule.<E>of(type, written, (division, call) -> {
                    boolean safeDivisor = Literals.valueOf(division.right(), Number.class)
                            .filter(divisor -> divisor.doubleValue() > 0)
                            .isPresent();
                    return call.apply(operation, safeDivisor ? ErrorMode.LEGACY : modeOf(division));
                })
                .onlyIf(division -> division.left().dataType() instanceof NumericType, "the operands are intervals");
    }

    static ErrorMode modeOf(BinaryArithmetic arithmetic) {
        return ErrorMode.valueOf(arithmetic.evalMode().toString());
    }

    private static Expr signed(Arithmetic operation, boolean failsOnError, Call call) {
        boolean symmetric = isFloat(call.type()) || call.type() instanceof FixedPoint;
        return call.apply(operation, Call.ansiIf(isInterval(call.type()) || (failsOnError && !symmetric)));
    }

    private static Expr whole(Expression function, RoundingRule rule, Call call) {
        if (call.scalar(0).type() == Primitive.LONG) {
            return call.scalar(0);
        }
        Expr rounded = call.apply(new Rounding(rule, 0));
        // From Spark 4.3 on, ANSI rules reject a double past a long's range, but the kernel clamps it. Adding and
        // subtracting one detects that: only a clamped value overflows.
        if (isFloat(call.scalar(0).type())
                && Scala.field(function, "failOnError").equals(Optional.of(true))) {
            for (long step : new long[] {1, -2, 1}) {
                rounded = call.applyTo(
                        Arithmetic.ADD,
                        ErrorMode.ANSI,
                        rounded,
                        Constant.of(Primitive.LONG, Datums.of(step, Primitive.LONG)));
            }
        }
        return rounded;
    }

    private static <E extends RoundBase> FunctionRule<E> rounding(Class<E> type, String written, RoundingRule rule) {
        return FunctionRule.<E>of(type, written, (round, call) -> {
                    int digits = digits(round).orElseThrow();
                    boolean mayOverflow = round.ansiEnabled() && digits < 0 && round.dataType() instanceof IntegralType;
                    return call.applyTo(new Rounding(rule, digits), Call.ansiIf(mayOverflow), call.scalar(0));
                })
                .onlyIf(
                        round -> digits(round)
                                .filter(digits -> Math.abs((long) digits) <= Rounding.MOST_FLOAT_DIGITS)
                                .isPresent(),
                        "the digits are not a literal from -%1$d to %1$d".formatted(Rounding.MOST_FLOAT_DIGITS));
    }

    private static Optional<Integer> digits(RoundBase round) {
        return Literals.valueOf(round.right(), Integer.class);
    }

    static boolean isFloat(ColumnType type) {
        return type == Primitive.FLOAT || type == Primitive.DOUBLE;
    }

    private static boolean isInterval(ColumnType type) {
        return type == Primitive.MONTHS || type == Primitive.MICROSECONDS;
    }
}
