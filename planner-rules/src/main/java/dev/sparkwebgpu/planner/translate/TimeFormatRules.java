package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.TimeFormatting;
import dev.sparkwebgpu.kernels.expr.function.TimeParsing;
import dev.sparkwebgpu.kernels.expr.function.WallClock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.DateFormatClass;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FromUnixTime;
import org.apache.spark.sql.catalyst.expressions.GetTimestamp;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.ToTimestamp;
import org.apache.spark.sql.catalyst.expressions.ToUnixTimestamp;
import org.apache.spark.sql.catalyst.expressions.UnixTimestamp;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;

/** Functions that write or read a time by a format. Given a date or a timestamp, those that read ignore the format. */
final class TimeFormatRules {
    private static final String LEGACY_POLICY = "the time parser policy is `LEGACY`";

    static final List<FunctionRule<?>> ALL = List.of(
            writing(DateFormatClass.class, "`date_format`", UnaryOperator.identity())
                    .onlyIf(write -> write.left().dataType() instanceof TimestampType, "it writes a time of day"),
            writing(
                    FromUnixTime.class,
                    "`from_unixtime`",
                    seconds -> Expr.of(
                            Arithmetic.MULTIPLY, Primitive.TIMESTAMP, seconds, Literals.micros(ChronoUnit.SECONDS))),
            reading(
                    GetTimestamp.class,
                    "`to_date`, `to_timestamp` and their other forms, with a format",
                    Call::retyped),
            reading(UnixTimestamp.class, "`unix_timestamp`", TimeFormatRules::seconds),
            reading(ToUnixTimestamp.class, "`to_unix_timestamp`", TimeFormatRules::seconds));

    private TimeFormatRules() {}

    /** Whether Spark reads and writes times by this policy for the formats of old versions. */
    static boolean policyIs(String policy) {
        return SQLConf.get()
                .getConfString(SQLConf.LEGACY_TIME_PARSER_POLICY().key())
                .equalsIgnoreCase(policy);
    }

    private static <E extends BinaryExpression> FunctionRule<E> writing(
            Class<E> type, String written, UnaryOperator<Expr> toInstant) {
        return FunctionRule.<E>of(
                        type,
                        written,
                        (write, call) -> writer(write).orElseThrow().apply(toInstant.apply(call.scalar(0))))
                .taking(write -> List.of(write.left()))
                .onlyIf(
                        write -> writer(write).isPresent(),
                        "the format is not a valid literal, or has `F` or the name of a time zone whose offset changes")
                .onlyIf(write -> !policyIs("LEGACY"), LEGACY_POLICY);
    }

    private static Optional<UnaryOperator<Expr>> writer(BinaryExpression write) {
        return pattern(write.right())
                .flatMap(pattern -> TimeFormatting.by(pattern, ((TimeZoneAwareExpression) write).zoneId()));
    }

    private static <E extends ToTimestamp> FunctionRule<E> reading(
            Class<E> type, String written, BiFunction<Call, Expr, Expr> result) {
        return FunctionRule.<E>of(type, written, (read, call) -> result.apply(call, timestamp(read, call.scalar(0))))
                .taking(read -> List.of(read.left()))
                .onlyIf(
                        read -> !readsString(read) || steps(read).isPresent(),
                        "a string's format is not a valid literal, or has a rare part such as an era or a time zone's name")
                .onlyIf(read -> !readsString(read) || !policyIs("LEGACY"), LEGACY_POLICY);
    }

    private static Expr timestamp(ToTimestamp read, Expr operand) {
        WallClock clock = new WallClock(read.zoneId());
        if (!readsString(read)) {
            return operand.type() == Primitive.DATE ? clock.startOfDay(operand) : operand;
        }
        Expr steps = steps(read).orElseThrow();
        // Under this policy, bad text is an error in any mode if the old parser could read it.
        ErrorMode mode = Call.ansiIf(read.failOnError() || policyIs("EXCEPTION"));
        return read.forTimestampNTZ()
                ? TimeParsing.reading(operand, steps, mode)
                : TimeParsing.instant(operand, steps, mode, clock);
    }

    /** Unlike a cast, this drops the fraction toward zero. */
    private static Expr seconds(Call call, Expr timestamp) {
        return call.retyped(IntervalRules.quotient(timestamp, Literals.micros(ChronoUnit.SECONDS)));
    }

    private static boolean readsString(ToTimestamp read) {
        return read.left().dataType() instanceof StringType;
    }

    private static Optional<Expr> steps(ToTimestamp read) {
        return pattern(read.right()).flatMap(TimeParsing::steps);
    }

    private static Optional<String> pattern(Expression format) {
        return Literals.valueOf(format, UTF8String.class).map(UTF8String::toString);
    }
}
