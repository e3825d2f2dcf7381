package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Dates;
import dev.sparkwebgpu.kernels.expr.function.Failure;
import dev.sparkwebgpu.kernels.expr.function.FloatText;
import dev.sparkwebgpu.kernels.expr.function.Formatting;
import dev.sparkwebgpu.kernels.expr.function.Parsing;
import dev.sparkwebgpu.kernels.expr.function.Texts;
import dev.sparkwebgpu.kernels.expr.function.WallClock;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.RaiseError;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.ToPrettyString;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** Casts. */
final class CastRules {
    /** A family of casts, chosen by the source type and the target type. */
    private record Kind(Predicate<DataType> from, Predicate<DataType> to, BiFunction<Cast, Call, Expr> translator) {}

    private static final Predicate<DataType> BOOLEAN = BooleanType.class::isInstance;
    private static final Predicate<DataType> INTEGER = IntegralType.class::isInstance;
    private static final Predicate<DataType> DECIMAL = DecimalType.class::isInstance;
    private static final Predicate<DataType> FLOATING = List.of(DataTypes.FloatType, DataTypes.DoubleType)::contains;
    private static final Predicate<DataType> NUMBER = BOOLEAN.or(NumericType.class::isInstance);
    private static final Predicate<DataType> STRING = StringType.class::isInstance;
    private static final Predicate<DataType> BINARY = BinaryType.class::isInstance;
    private static final Predicate<DataType> BYTES = STRING.or(BINARY);
    private static final Predicate<DataType> DATE = DateType.class::isInstance;
    private static final Predicate<DataType> INSTANT = TimestampType.class::isInstance;
    private static final Predicate<DataType> READING = TimestampNTZType.class::isInstance;
    private static final Predicate<DataType> INTERVAL = AnsiIntervalType.class::isInstance;

    private static final List<Kind> KINDS = List.of(
            new Kind(NUMBER, NUMBER, CastRules::numeric),
            new Kind(BYTES, BYTES, (cast, call) -> call.apply(Conversion.REINTERPRET)),
            new Kind(INTEGER, BINARY, (cast, call) -> call.apply(Formatting.BIG_ENDIAN)),
            new Kind(
                    NUMBER.or(DATE).or(INSTANT).or(READING).or(INTERVAL),
                    STRING,
                    (cast, call) -> text(cast.child().dataType(), call.scalar(0), cast, cast.useDecimalPlainString())),
            new Kind(STRING, BOOLEAN, (cast, call) -> call.apply(Parsing.BOOLEAN, modeOf(cast))),
            new Kind(
                    STRING,
                    INTEGER,
                    (cast, call) -> call.apply(
                            modeOf(cast) == ErrorMode.LEGACY ? Parsing.WHOLE_PART : Parsing.INTEGER, modeOf(cast))),
            new Kind(STRING, DECIMAL, (cast, call) -> call.apply(Parsing.DECIMAL, modeOf(cast))),
            new Kind(STRING, FLOATING, (cast, call) -> call.apply(FloatText.PARSE, modeOf(cast))),
            new Kind(STRING, DATE, (cast, call) -> call.apply(Parsing.DATE, modeOf(cast))),
            new Kind(STRING, READING, (cast, call) -> call.apply(Parsing.READING, modeOf(cast))),
            new Kind(
                    STRING,
                    INSTANT,
                    (cast, call) -> TimestampCasts.fromText(call.scalar(0), clock(cast), modeOf(cast))),
            new Kind(STRING, INTERVAL, IntervalCasts::fromText),
            new Kind(DATE, READING, (cast, call) -> call.apply(Dates.MIDNIGHT)),
            new Kind(READING, DATE, (cast, call) -> call.apply(Dates.DATE_OF_TIMESTAMP)),
            new Kind(DATE, INSTANT, (cast, call) -> clock(cast).startOfDay(call.scalar(0))),
            new Kind(INSTANT, DATE, (cast, call) -> clock(cast).date(call.scalar(0))),
            new Kind(READING, INSTANT, (cast, call) -> clock(cast).instant(call.scalar(0))),
            new Kind(INSTANT, READING, (cast, call) -> clock(cast).storedReading(call.scalar(0))),
            new Kind(NUMBER, INSTANT, (cast, call) -> TimestampCasts.fromNumber(call.scalar(0), modeOf(cast))),
            new Kind(
                    INSTANT,
                    NUMBER,
                    (cast, call) -> TimestampCasts.toNumber(call.scalar(0), (ScalarType) call.type(), modeOf(cast))),
            new Kind(
                    DATE,
                    NUMBER,
                    (cast, call) -> Terms.after(call.operands(), Constant.of((ScalarType) call.type(), null))),
            new Kind(INTERVAL, INTERVAL, (cast, call) -> IntervalRules.narrowedTo(cast.dataType(), call.scalar(0))),
            new Kind(INTERVAL, INTEGER.or(DECIMAL), IntervalCasts::toNumber),
            new Kind(INTEGER.or(DECIMAL), INTERVAL, IntervalCasts::fromNumber));

    private static final String LEGACY_DATE = "it writes a date under the legacy time parser policy";

    static final List<FunctionRule<?>> ALL = List.of(
            FunctionRule.of(
                            Cast.class,
                            "`CAST`, `try_cast`, and `to_date` and `to_timestamp` with no format",
                            CastRules::translate)
                    .over(Operands.TRANSPARENT)
                    .taking(CastRules::operandsOf)
                    .onlyIf(
                            cast -> changesNothing(cast)
                                    || isOfNullColumn(cast)
                                    || cast.child() instanceof RaiseError
                                    || NestedCasts.covers(cast)
                                    || kindOf(cast).isPresent(),
                            "there is no kernel for this pair of types")
                    .onlyIf(cast -> !(STRING.test(cast.dataType()) && isLegacyDate(cast.child())), LEGACY_DATE),
            FunctionRule.of(ToPrettyString.class, "the values that `show` prints", CastRules::pretty)
                    .onlyIf(pretty -> !BINARY.test(pretty.child().dataType()), "it writes a binary value")
                    .onlyIf(pretty -> !isLegacyDate(pretty.child()), LEGACY_DATE));

    private CastRules() {}

    private static List<Expression> operandsOf(Cast cast) {
        if (isOfNullColumn(cast) || cast.child() instanceof RaiseError) {
            return List.of();
        }
        return !changesNothing(cast) && NestedCasts.covers(cast) ? NestedCasts.operandsOf(cast) : List.of(cast.child());
    }

    static Term translate(Cast cast, Call call) {
        if (!call.lambdas().isEmpty()) {
            return NestedCasts.translate(call);
        }
        if (isOfNullColumn(cast)) {
            return Terms.nullOf(call.type());
        }
        if (cast.child() instanceof RaiseError) {
            return Failure.always(call.type());
        }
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

    private static WallClock clock(TimeZoneAwareExpression expression) {
        return new WallClock(expression.zoneId());
    }

    private static Expr numeric(Cast cast, Call call) {
        boolean alwaysFits = Cast.canUpCast(cast.child().dataType(), cast.dataType());
        return NumberCasts.convert(
                call.scalar(0), (ScalarType) call.type(), alwaysFits ? ErrorMode.LEGACY : modeOf(cast));
    }

    static Expr text(DataType from, Expr value, TimeZoneAwareExpression zoned, boolean plainDecimals) {
        if (BOOLEAN.test(from)) {
            return (Expr)
                    Terms.onlyIf(Terms.isPresent(value), Terms.ifElse(value, Texts.of("true"), Texts.of("false")));
        }
        if (INTERVAL.test(from)) {
            return IntervalCasts.toText(from, value);
        }
        if (INSTANT.or(READING).test(from)) {
            return Expr.of(
                    Formatting.READING,
                    Primitive.STRING,
                    INSTANT.test(from) ? clock(zoned).reading(value) : value);
        }
        if (INTEGER.or(DECIMAL).test(from)) {
            return Expr.of(plainDecimals ? Formatting.PLAIN_NUMBER : Formatting.JAVA_NUMBER, Primitive.STRING, value);
        }
        return Expr.of(DATE.test(from) ? Formatting.DATE : FloatText.FORMAT, Primitive.STRING, value);
    }

    private static Term pretty(ToPrettyString pretty, Call call) {
        DataType from = pretty.child().dataType();
        Expr value = call.scalar(0);
        Expr text = STRING.test(from) ? value : text(from, value, pretty, pretty.useDecimalPlainString());
        return Terms.ifElse(Terms.isPresent(value), text, Texts.of(pretty.nullString()));
    }

    private static boolean changesNothing(Cast cast) {
        return DataType.equalsStructurally(cast.child().dataType(), cast.dataType(), true);
    }

    /** Any other expression of the null type, such as {@code assert_true}, must still be evaluated. */
    private static boolean isOfNullColumn(Cast cast) {
        return (cast.child() instanceof Attribute || cast.child() instanceof Literal)
                && cast.child().dataType() instanceof NullType;
    }

    private static boolean isLegacyDate(Expression value) {
        return DATE.test(value.dataType()) && TimeFormatRules.policyIs("LEGACY");
    }
}
