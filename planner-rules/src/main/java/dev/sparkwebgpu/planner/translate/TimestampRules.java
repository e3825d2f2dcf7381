package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Dates;
import dev.sparkwebgpu.kernels.expr.function.WallClock;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.ConvertTimezone;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FromUTCTimestamp;
import org.apache.spark.sql.catalyst.expressions.Hour;
import org.apache.spark.sql.catalyst.expressions.MakeTimestamp;
import org.apache.spark.sql.catalyst.expressions.MicrosToTimestamp;
import org.apache.spark.sql.catalyst.expressions.MillisToTimestamp;
import org.apache.spark.sql.catalyst.expressions.Minute;
import org.apache.spark.sql.catalyst.expressions.MonthsBetween;
import org.apache.spark.sql.catalyst.expressions.PreciseTimestampConversion;
import org.apache.spark.sql.catalyst.expressions.Second;
import org.apache.spark.sql.catalyst.expressions.SecondWithFraction;
import org.apache.spark.sql.catalyst.expressions.SecondsToTimestamp;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.ToUTCTimestamp;
import org.apache.spark.sql.catalyst.expressions.UnixMicros;
import org.apache.spark.sql.catalyst.expressions.UnixMillis;
import org.apache.spark.sql.catalyst.expressions.UnixSeconds;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.unsafe.types.UTF8String;

/** Fields, counts and time zones of timestamps. */
final class TimestampRules {

    private static final String NO_ZONE = "a time zone is not a valid literal";

    static final List<FunctionRule<?>> ALL = List.of(
            field(Hour.class, "`hour`", Dates.HOUR),
            field(Minute.class, "`minute`", Dates.MINUTE),
            field(Second.class, "`second`", Dates.SECOND),
            field(SecondWithFraction.class, "`extract(SECOND FROM x)`", Dates.MICROS_OF_MINUTE),
            FunctionRule.of(
                            FromUTCTimestamp.class,
                            "`from_utc_timestamp`",
                            (from, call) -> call.retyped(clock(from.right()).storedReading(call.scalar(0))))
                    .onlyIf(from -> zone(from.right()).isPresent(), NO_ZONE),
            FunctionRule.of(
                            ToUTCTimestamp.class,
                            "`to_utc_timestamp`",
                            (to, call) -> clock(to.right()).instant(call.scalar(0)))
                    .onlyIf(to -> zone(to.right()).isPresent(), NO_ZONE),
            FunctionRule.of(
                            ConvertTimezone.class,
                            "`convert_timezone`",
                            (convert, call) -> clock(convert.targetTz())
                                    .storedReading(clock(convert.sourceTz()).instant(call.scalar(2))))
                    .onlyIf(
                            convert -> zone(convert.sourceTz()).isPresent()
                                    && zone(convert.targetTz()).isPresent(),
                            NO_ZONE),
            FunctionRule.of(
                            MakeTimestamp.class,
                            "`make_timestamp`, with its `try_`, `_ntz` and `_ltz` forms",
                            TimestampRules::make)
                    .taking(make -> List.of(make.year(), make.month(), make.day(), make.hour(), make.min(), make.sec()))
                    .onlyIf(make -> zoneOf(make).isPresent(), NO_ZONE),
            FunctionRule.of(MonthsBetween.class, "`months_between`", TimestampRules::monthsBetween),
            toCount(UnixSeconds.class, "`unix_seconds`", ChronoUnit.SECONDS),
            toCount(UnixMillis.class, "`unix_millis`", ChronoUnit.MILLIS),
            FunctionRule.plain(UnixMicros.class, "`unix_micros`", Conversion.REINTERPRET),
            fromCount(SecondsToTimestamp.class, "`timestamp_seconds`", ChronoUnit.SECONDS)
                    .onlyIf(seconds -> seconds.child().dataType() instanceof IntegralType, IntervalRules.NO_INTEGER),
            fromCount(MillisToTimestamp.class, "`timestamp_millis`", ChronoUnit.MILLIS),
            fromCount(MicrosToTimestamp.class, "`timestamp_micros`", ChronoUnit.MICROS),
            FunctionRule.plain(PreciseTimestampConversion.class, "", Conversion.REINTERPRET));

    private TimestampRules() {}

    /** The clock on which an expression reads its first operand: UTC if that has no time zone. */
    static WallClock clockOf(Expression expression) {
        return new WallClock(((TimeZoneAwareExpression) expression)
                .zoneIdForType(expression.children().head().dataType()));
    }

    private static <E extends Expression> FunctionRule<E> field(Class<E> type, String written, WgslFunction field) {
        return FunctionRule.of(
                type,
                written,
                (time, call) ->
                        call.applyTo(field, ErrorMode.LEGACY, clockOf(time).reading(call.scalar(0))));
    }

    private static <E extends Expression> FunctionRule<E> toCount(Class<E> type, String written, ChronoUnit unit) {
        return FunctionRule.of(type, written, (count, call) -> wholeUnits(call.scalar(0), unit));
    }

    static Expr wholeUnits(Expr timestamp, ChronoUnit unit) {
        return Expr.of(Dates.WHOLE_UNITS, Primitive.LONG, timestamp, Literals.micros(unit));
    }

    private static <E extends Expression> FunctionRule<E> fromCount(Class<E> type, String written, ChronoUnit unit) {
        return FunctionRule.of(
                type,
                written,
                (count, call) -> call.applyTo(
                        Arithmetic.MULTIPLY,
                        Call.ansiIf(unit != ChronoUnit.MICROS),
                        Conversion.toLong(call.scalar(0)),
                        Literals.micros(unit)));
    }

    private static Expr make(MakeTimestamp make, Call call) {
        Expr reading = new Expr(
                Dates.MAKE_TIMESTAMP, Primitive.TIMESTAMP_NTZ, Call.ansiIf(make.failOnError()), call.scalars());
        return call.type() == Primitive.TIMESTAMP
                ? new WallClock(zoneOf(make).orElseThrow()).instant(reading)
                : reading;
    }

    private static Optional<ZoneId> zoneOf(MakeTimestamp make) {
        return make.timezone().isDefined() ? zone(make.timezone().get()) : Optional.of(make.zoneId());
    }

    private static Expr monthsBetween(MonthsBetween between, Call call) {
        WallClock clock = clockOf(between);
        Expr end = call.scalar(0);
        Expr start = call.scalar(1);
        return call.applyTo(
                Dates.FRACTIONAL_MONTHS,
                ErrorMode.LEGACY,
                clock.date(end),
                sinceStartOfDay(clock, end),
                clock.date(start),
                sinceStartOfDay(clock, start),
                call.scalar(2));
    }

    private static Expr sinceStartOfDay(WallClock clock, Expr instant) {
        return Expr.of(Arithmetic.SUBTRACT, Primitive.LONG, instant, clock.startOfDay(clock.date(instant)));
    }

    private static WallClock clock(Expression name) {
        return new WallClock(zone(name).orElseThrow());
    }

    private static Optional<ZoneId> zone(Expression name) {
        try {
            return Literals.valueOf(name, UTF8String.class).map(text -> DateTimeUtils.getZoneId(text.toString()));
        } catch (DateTimeException invalid) {
            return Optional.empty();
        }
    }
}
