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
import org.apache.spark.sql.catalyst.expressions.MicrosToTimestamp;
import org.apache.spark.sql.catalyst.expressions.MillisToTimestamp;
import org.apache.spark.sql.catalyst.expressions.Minute;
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
