package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Failure;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInSum;
import org.apache.spark.sql.catalyst.expressions.DecimalDivideWithOverflowCheck;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;

/** The expressions that Spark writes around keys, and around sums and averages of decimals. */
final class AggregateHelperRules {
    static final List<FunctionRule<?>> ALL = List.of(
            FunctionRule.plain(NormalizeNaNAndZero.class, "", Conversion.CANONICAL),
            FunctionRule.plain(UnscaledValue.class, "", Conversion.REINTERPRET),
            FunctionRule.of(MakeDecimal.class, "", (make, call) -> {
                Expr checked = new Expr(
                        Conversion.NUMERIC,
                        new FixedPoint(make.precision(), 0),
                        Call.ansiIf(!make.nullOnOverflow()),
                        call.scalars());
                return call.applyTo(Conversion.REINTERPRET, ErrorMode.LEGACY, checked);
            }),
            FunctionRule.of(
                    CheckOverflowInSum.class,
                    "",
                    (check, call) -> unlessOverflowed(call.scalar(0), check.nullOnOverflow())),
            FunctionRule.of(
                    DecimalDivideWithOverflowCheck.class,
                    "",
                    (divide, call) -> call.applyTo(
                            Arithmetic.DIVIDE,
                            Call.ansiIf(!divide.nullOnOverflow()),
                            unlessOverflowed(call.scalar(0), divide.nullOnOverflow()),
                            call.scalar(1))));

    private AggregateHelperRules() {}

    /** A sum that has overflowed is null. */
    private static Expr unlessOverflowed(Expr sum, boolean nullOnOverflow) {
        return nullOnOverflow ? sum : Failure.when(Expr.test(Logic.IS_NULL, sum), sum);
    }
}
