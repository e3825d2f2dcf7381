package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Dates;
import dev.sparkwebgpu.kernels.expr.function.FloatText;
import dev.sparkwebgpu.kernels.expr.function.Formatting;
import dev.sparkwebgpu.kernels.expr.function.Parsing;
import dev.sparkwebgpu.kernels.expr.function.WallClock;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import dev.sparkwebgpu.runtime.column.Datums;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** Casts. */
final class CastRules {
    // With a larger scale, most doubles have too many digits for a kernel to round as Spark does.
    private static final int MOST_SCALE_FROM_FLOAT = 10;

    private static final int DIGITS_OF_A_DOUBLE = 15;

    /** A family of casts, chosen by the source type and the target type. */
    private record Kind(Predicate<DataType> from, Predicate<DataType> to, BiFunction<Cast, Call, Expr> translator) {}

    private static final Predicate<DataType> BOOLEAN = BooleanType.class::isInstance;
    private static final Predicate<DataType> INTEGER = IntegralType.class::isInstance;
    private static final Predicate<DataType> DECIMAL = DecimalType.class::isInstance;
    private static final Predicate<DataType> FLOATING = type -> type instanceof FloatType || type instanceof DoubleType;
    private static final Predicate<DataType> NUMBER = BOOLEAN.or(NumericType.class::isInstance);
    private static final Predicate<DataType> STRING = StringType.class::isInstance;
    private static final Predicate<DataType> BYTES = STRING.or(BinaryType.class::isInstance);
    private static final Predicate<DataType> DATE = DateType.class::isInstance;
    private static final Predicate<DataType> INSTANT = TimestampType.class::isInstance;
    private static final Predicate<DataType> READING = TimestampNTZType.class::isInstance;
    private static final Predicate<DataType> INTERVAL = AnsiIntervalType.class::isInstance;

    private static final List<Kind> KINDS = List.of(
            new Kind(NUMBER, NUMBER, CastRules::numeric),
            new Kind(BYTES, BYTES, (cast, call) -> call.apply(Conversion.REINTERPRET)),
            new Kind(
                    STRING,
                    INTEGER,
                    (cast, call) -> call.apply(
                            modeOf(cast) == ErrorMode.LEGACY ? Parsing.WHOLE_PART : Parsing.INTEGER, modeOf(cast))),
            new Kind(STRING, DECIMAL, (cast, call) -> call.apply(Parsing.DECIMAL, modeOf(cast))),
            new Kind(STRING, FLOATING, (cast, call) -> call.apply(FloatText.PARSE, modeOf(cast))),
            new Kind(FLOATING, STRING, (cast, call) -> call.apply(FloatText.FORMAT)),
            new Kind(STRING, DATE, (cast, call) -> call.apply(Parsing.DATE, modeOf(cast))),
            new Kind(
                    INTEGER.or(DECIMAL),
                    STRING,
                    (cast, call) -> call.apply(
                            cast.useDecimalPlainString() ? Formatting.PLAIN_NUMBER : Formatting.JAVA_NUMBER)),
            new Kind(DATE, STRING, (cast, call) -> call.apply(Formatting.DATE)),
            new Kind(DATE, READING, (cast, call) -> call.apply(Dates.MIDNIGHT)),
            new Kind(READING, DATE, (cast, call) -> call.apply(Dates.DATE_OF_TIMESTAMP)),
            new Kind(DATE, INSTANT, (cast, call) -> clock(cast).startOfDay(call.scalar(0))),
            new Kind(INSTANT, DATE, (cast, call) -> clock(cast).date(call.scalar(0))),
            new Kind(READING, INSTANT, (cast, call) -> clock(cast).instant(call.scalar(0))),
            new Kind(INSTANT, READING, (cast, call) -> clock(cast).storedReading(call.scalar(0))),
            new Kind(
                    INSTANT,
                    LongType.class::isInstance,
                    (cast, call) -> TimestampRules.wholeUnits(call.scalar(0), ChronoUnit.SECONDS)),
            new Kind(INTERVAL, INTERVAL, (cast, call) -> IntervalRules.narrowedTo(cast.dataType(), call.scalar(0))),
            // An overflow is an error even with ANSI rules off.
            new Kind(
                    INTERVAL,
                    INTEGER,
                    (cast, call) -> call.applyTo(
                            Conversion.NUMERIC,
                            modeOf(cast) == ErrorMode.TRY ? ErrorMode.TRY : ErrorMode.ANSI,
                            IntervalRules.units(cast.child().dataType(), call.scalar(0)))));

    static final List<FunctionRule<?>> ALL =
            List.of(FunctionRule.of(Cast.class, "`CAST`, `try_cast`, `to_date`", CastRules::translate)
                    .over(Operands.TRANSPARENT)
                    .onlyIf(
                            cast -> changesNothing(cast) || kindOf(cast).isPresent(),
                            "there is no kernel for this pair of types")
                    .onlyIf(
                            cast -> !(isFromFloat(cast)
                                    && cast.dataType() instanceof DecimalType decimal
                                    && decimal.scale() > MOST_SCALE_FROM_FLOAT),
                            "it is from floating point to a decimal with a scale above " + MOST_SCALE_FROM_FLOAT)
                    .onlyIf(
                            cast -> !(DATE.test(cast.child().dataType())
                                    && STRING.test(cast.dataType())
                                    && TimeFormatRules.policyIs("LEGACY")),
                            "it writes a date under the legacy time parser policy"));

    private CastRules() {}

    private static Term translate(Cast cast, Call call) {
        return changesNothing(cast)
                ? call.term(0)
                : kindOf(cast).orElseThrow().translator().apply(cast, call);
    }

    private static Optional<Kind> kindOf(Cast cast) {
        return KINDS.stream()
                .filter(kind ->
                        kind.from().test(cast.child().dataType()) && kind.to().test(cast.dataType()))
                .findFirst();
    }

    private static ErrorMode modeOf(Cast cast) {
        return ErrorMode.valueOf(cast.evalMode().toString());
    }

    private static WallClock clock(Cast cast) {
        return new WallClock(cast.zoneId());
    }

    private static Expr numeric(Cast cast, Call call) {
        Expr operand = call.scalar(0);
        boolean alwaysFits = Cast.canUpCast(cast.child().dataType(), cast.dataType())
                || ArithmeticRules.isFloat(call.type())
                || call.type() == Primitive.BOOLEAN;
        if (isFromFloat(cast) && call.type() instanceof FixedPoint) {
            // Even ANSI rules make null of NaN and the infinities.
            Expr wide = Expr.of(Conversion.NUMERIC, Primitive.DOUBLE, operand);
            Expr infinity = Constant.of(Primitive.DOUBLE, Datums.of(Double.POSITIVE_INFINITY, Primitive.DOUBLE));
            operand = (Expr) Terms.onlyIf(
                    Expr.test(Comparison.LESS, Expr.of(Arithmetic.ABS, Primitive.DOUBLE, wide), infinity), wide);
        }
        ErrorMode mode = alwaysFits ? ErrorMode.LEGACY : modeOf(cast);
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
}
