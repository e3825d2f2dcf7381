package dev.sparkwebgpu.planner.translate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.function.Parsing;
import dev.sparkwebgpu.kernels.expr.function.WallClock;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.GetTimestamp;
import org.apache.spark.sql.catalyst.expressions.ToTimestamp;
import org.apache.spark.sql.catalyst.expressions.ToUnixTimestamp;
import org.apache.spark.sql.catalyst.expressions.UnixTimestamp;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;

/** Functions that read a string by a format. Given a date or a timestamp, they ignore the format. */
final class TimeFormatRules {
    private static final Pattern PART = Pattern.compile("yyyy|MM|dd|HH|mm|ss|[-/.:_, ]|'T'");
    // A format must have at least the first three fields, each once. Java then fills the missing fields with zeros.
    private static final List<String> FIELDS = List.of("yyyy", "MM", "dd", "HH", "mm", "ss");
    private static final int DATE_FIELDS = 3;

    static final List<FunctionRule<?>> ALL = List.of(
            rule(GetTimestamp.class, "`to_date` and `to_timestamp` with a format", Call::retyped),
            rule(UnixTimestamp.class, "`unix_timestamp`", TimeFormatRules::seconds),
            rule(ToUnixTimestamp.class, "`to_unix_timestamp`", TimeFormatRules::seconds));

    private TimeFormatRules() {}

    /** Whether Spark reads and writes times by this policy for the formats of old versions. */
    static boolean policyIs(String policy) {
        return SQLConf.get()
                .getConfString(SQLConf.LEGACY_TIME_PARSER_POLICY().key())
                .equalsIgnoreCase(policy);
    }

    private static <E extends ToTimestamp> FunctionRule<E> rule(
            Class<E> type, String written, BiFunction<Call, Expr, Expr> result) {
        return FunctionRule.<E>of(type, written, (read, call) -> result.apply(call, timestamp(read, call.scalar(0))))
                .taking(read -> List.of(read.left()))
                .onlyIf(
                        read -> !readsString(read) || pattern(read).isPresent(),
                        "a string's format is not a literal of `yyyy`, `MM`, `dd`, perhaps `HH`, `mm` and `ss`, and punctuation")
                .onlyIf(
                        read -> !readsString(read) || policyIs("CORRECTED"),
                        "a string is read under a time parser policy other than the default");
    }

    private static Expr timestamp(ToTimestamp read, Expr operand) {
        WallClock clock = new WallClock(read.zoneId());
        if (!readsString(read)) {
            return operand.type() == Primitive.DATE ? clock.startOfDay(operand) : operand;
        }
        Expr pattern = Constant.of(
                Primitive.STRING, Datum.of(pattern(read).orElseThrow().getBytes(UTF_8)));
        Expr reading = new Expr(
                Parsing.BY_PATTERN,
                Primitive.TIMESTAMP_NTZ,
                Call.ansiIf(read.failOnError()),
                List.of(operand, pattern));
        return read.forTimestampNTZ() ? reading : clock.instant(reading);
    }

    /** Unlike a cast, this drops the fraction toward zero. */
    private static Expr seconds(Call call, Expr timestamp) {
        return call.retyped(IntervalRules.quotient(timestamp, Literals.micros(ChronoUnit.SECONDS)));
    }

    private static boolean readsString(ToTimestamp read) {
        return read.left().dataType() instanceof StringType;
    }

    /** The format without its quotes, if {@link Parsing#BY_PATTERN} can follow it. */
    private static Optional<String> pattern(ToTimestamp read) {
        return Literals.valueOf(read.right(), UTF8String.class)
                .map(UTF8String::toString)
                .filter(TimeFormatRules::hasOnlyFixedFields)
                .map(format -> format.replace("'", ""));
    }

    private static boolean hasOnlyFixedFields(String format) {
        List<String> parts =
                PART.matcher(format).results().map(MatchResult::group).toList();
        List<String> fields = parts.stream()
                .filter(FIELDS::contains)
                .sorted(Comparator.comparing(FIELDS::indexOf))
                .toList();
        // Two quotes in a row are a quote.
        return String.join("", parts).equals(format)
                && !format.contains("''")
                && IntStream.rangeClosed(DATE_FIELDS, FIELDS.size())
                        .anyMatch(count -> fields.equals(FIELDS.subList(0, count)));
    }
}
