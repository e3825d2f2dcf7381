package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Comparison;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Dates;
import dev.sparkwebgpu.planner.column.SparkTypes;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** Casts. */
final class CastRules {
    // With more, most doubles have too many digits for a kernel to round as Spark does.
    private static final int MOST_SCALE_FROM_FLOAT = 10;

    private static final int DIGITS_OF_A_DOUBLE = 15;

    static final List<FunctionRule<?>> ALL =
            List.of(FunctionRule.of(Cast.class, "`CAST`, `try_cast`", CastRules::translate)
                    .over(Operands.TRANSPARENT)
                    .onlyIf(
                            cast -> changesNothing(cast)
                                    || isNumeric(cast)
                                    || isText(cast)
                                    || isCalendar(cast)
                                    || isSeconds(cast),
                            "it is not among booleans and numbers, among dates and timestamps, from timestamp to bigint, or between string and binary")
                    .onlyIf(
                            cast -> !(isFromFloat(cast)
                                    && cast.dataType() instanceof DecimalType decimal
                                    && decimal.scale() > MOST_SCALE_FROM_FLOAT),
                            "it is from floating point to a decimal with a scale above " + MOST_SCALE_FROM_FLOAT)
                    .onlyIf(
                            cast -> changesNothing(cast)
                                    || !isCalendar(cast)
                                    || !cast.needsTimeZone()
                                    || DateRules.isUtc(cast.zoneId()),
                            DateRules.NOT_UTC));

    private CastRules() {}

    private static Term translate(Cast cast, Call call) {
        if (changesNothing(cast)) {
            return call.term(0);
        }
        if (isNumeric(cast)) {
            return numeric(cast, call);
        }
        if (isSeconds(cast)) {
            return call.apply(Dates.SECONDS_OF_TIMESTAMP);
        }
        if (call.type() == Primitive.DATE) {
            return call.apply(Dates.DATE_OF_TIMESTAMP);
        }
        return call.apply(call.scalar(0).type() == Primitive.DATE ? Dates.MIDNIGHT : Conversion.REINTERPRET);
    }

    private static Expr numeric(Cast cast, Call call) {
        Expr operand = call.scalar(0);
        boolean alwaysFits = Cast.canUpCast(cast.child().dataType(), cast.dataType())
                || ArithmeticRules.isFloat(call.type())
                || call.type() == Primitive.BOOLEAN;
        if (isFromFloat(cast) && call.type() instanceof FixedPoint) {
            // Even ANSI rules make null of NaN and the infinities.
            Expr wide = Expr.of(Conversion.NUMERIC, Primitive.DOUBLE, operand);
            Expr infinity = Constant.of(Primitive.DOUBLE, Literals.datum(Double.POSITIVE_INFINITY, Primitive.DOUBLE));
            operand = (Expr) Terms.onlyIf(
                    Expr.test(Comparison.LESS, Expr.of(Arithmetic.ABS, Primitive.DOUBLE, wide), infinity), wide);
        }
        ErrorMode mode = alwaysFits
                ? ErrorMode.LEGACY
                : ErrorMode.valueOf(cast.evalMode().toString());
        boolean throughDouble = mode != ErrorMode.LEGACY
                && operand.type() instanceof FixedPoint decimal
                && decimal.precision() > DIGITS_OF_A_DOUBLE
                && ((ScalarType) call.type()).register() == Register.INT;
        return call.applyTo(throughDouble ? Conversion.THROUGH_DOUBLE : Conversion.NUMERIC, mode, operand);
    }

    private static boolean changesNothing(Cast cast) {
        return DataType.equalsStructurally(cast.child().dataType(), cast.dataType(), true);
    }

    private static boolean isFromFloat(Cast cast) {
        return ArithmeticRules.isFloat(SparkTypes.carrier(cast.child().dataType()));
    }

    private static boolean isNumeric(Cast cast) {
        return isAmong(cast, type -> type instanceof NumericType || type instanceof BooleanType);
    }

    private static boolean isText(Cast cast) {
        return isAmong(cast, type -> type instanceof StringType || type instanceof BinaryType);
    }

    private static boolean isCalendar(Cast cast) {
        return isAmong(
                cast,
                type -> type instanceof DateType || type instanceof TimestampType || type instanceof TimestampNTZType);
    }

    private static boolean isSeconds(Cast cast) {
        return cast.child().dataType() instanceof TimestampType && cast.dataType() instanceof LongType;
    }

    private static boolean isAmong(Cast cast, Predicate<DataType> family) {
        return family.test(cast.child().dataType()) && family.test(cast.dataType());
    }
}
