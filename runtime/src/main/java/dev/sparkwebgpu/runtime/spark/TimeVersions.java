package dev.sparkwebgpu.runtime.spark;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/** Where the versions of Spark differ about time. */
public final class TimeVersions {
    private static final String EXPRESSIONS = Expression.class.getPackageName() + ".";

    /** A timestamp plus a day-time or a calendar interval. */
    public static final Class<? extends Expression> ADD_INTERVAL =
            find("TimestampAddInterval").or(() -> find("TimeAdd")).orElseThrow();

    /**
     * Whether {@code date_trunc} to a week or more, where the first midnight came twice, picks the one with the operand's
     * offset. From 4.3 it does; before, it picks the earlier.
     */
    public static final boolean PERIODS_KEEP_OFFSET = periodsKeepOffset();

    private TimeVersions() {}

    public static Expression plusInterval(Expression timestamp, Expression interval, String zone) {
        try {
            return ADD_INTERVAL
                    .getConstructor(Expression.class, Expression.class, Option.class)
                    .newInstance(timestamp, interval, Option.apply(zone));
        } catch (ReflectiveOperationException changed) {
            throw new IllegalStateException(changed);
        }
    }

    private static Optional<Class<? extends Expression>> find(String name) {
        try {
            return Optional.of(Class.forName(EXPRESSIONS + name).asSubclass(Expression.class));
        } catch (ClassNotFoundException absent) {
            return Optional.empty();
        }
    }

    private static boolean periodsKeepOffset() {
        long secondMidnight = DateTimeUtils.instantToMicros(Instant.parse("2015-11-01T00:00:00-05:00"));
        int month = DateTimeUtils.parseTruncLevel(UTF8String.fromString("MONTH"));
        return DateTimeUtils.truncTimestamp(secondMidnight, month, ZoneId.of("America/Havana")) == secondMidnight;
    }
}
