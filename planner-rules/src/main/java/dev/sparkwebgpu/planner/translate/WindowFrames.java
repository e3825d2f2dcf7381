package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.op.window.Bound;
import dev.sparkwebgpu.kernels.op.window.WindowFrame;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.TimeVersions;
import dev.sparkwebgpu.runtime.window.RangeLimits;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.Descending$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalDays;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.InterpretedOrdering;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecialFrameBoundary;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.TimestampAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import scala.Option;

/** The frames of window functions. The frame of {@code lag} or {@code lead} is the one row that the function reads. */
public final class WindowFrames {
    /** What a RANGE with an offset compares: the key of each row with the limit of the current one. */
    private record Range(Expression key, Expression limit, SortOrder order) {}

    private WindowFrames() {}

    private static SpecifiedWindowFrame written(WindowExpression call) {
        return call.windowFunction() instanceof FrameLessOffsetWindowFunction offset
                ? offset.fakeFrame()
                : (SpecifiedWindowFrame) call.windowSpec().frameSpecification();
    }

    private static boolean isRows(WindowExpression call) {
        return written(call).frameType() instanceof RowFrame$;
    }

    private static Stream<Expression> offsetsOf(WindowExpression call) {
        return Stream.of(written(call).lower(), written(call).upper())
                .filter(bound -> !(bound instanceof SpecialFrameBoundary));
    }

    /** Says why the device does not support a frame. */
    static Optional<String> obstacle(WindowExpression call) {
        return Blockers.all(offsetsOf(call).map(offset -> {
            if (isRows(call)) {
                return Optional.of("a frame has an offset of over a billion rows")
                        .filter(reason -> rowsOf(offset).isEmpty());
            }
            return rangeOf(call, offset)
                    .map(range -> Translator.obstacle(range.limit()))
                    .orElse(Optional.of("a RANGE frame has an offset that is not a literal, or a key of 38 digits"));
        }));
    }

    /** Whether a frame can include a row after the current one. */
    static boolean looksAhead(WindowExpression call) {
        Expression upper = written(call).upper();
        return !isRows(call)
                || !(upper instanceof CurrentRow$
                        || rowsOf(upper).filter(rows -> rows <= 0).isPresent());
    }

    /** A frame that has no obstacle. */
    static WindowFrame of(WindowExpression call, Function<Expression, Term> translator) {
        Function<Expression, Bound> bound = written -> {
            if (written instanceof CurrentRow$) {
                return isRows(call) ? Bound.Offset.CURRENT_ROW : Bound.Edge.PEERS;
            } else if (written instanceof SpecialFrameBoundary) {
                return Bound.Edge.PARTITION;
            } else if (isRows(call)) {
                return new Bound.Offset(rowsOf(written).orElseThrow());
            }
            Range range = rangeOf(call, written).orElseThrow();
            return new Bound.Range(
                    (Expr) translator.apply(range.key()),
                    (Expr) translator.apply(range.limit()),
                    range.order().direction() instanceof Descending$,
                    range.order().nullOrdering() instanceof NullsFirst$);
        };
        return new WindowFrame(
                bound.apply(written(call).lower()), bound.apply(written(call).upper()));
    }

    public static RangeLimits limitsOf(WindowChain chain) {
        List<Range> ranges = chain.windows().stream()
                .flatMap(operator ->
                        operator instanceof WindowExec window ? WindowChain.calls(window).stream() : Stream.empty())
                .filter(call -> !isRows(call))
                .flatMap(call ->
                        offsetsOf(call).map(offset -> rangeOf(call, offset).orElseThrow()))
                .distinct()
                .toList();
        return new RangeLimits(
                ranges.stream()
                        .map(range -> Chains.bound(range.key(), chain.input()))
                        .toList(),
                ranges.stream()
                        .map(range -> Chains.bound(range.limit(), chain.input()))
                        .toList(),
                ranges.stream()
                        .map(range -> new InterpretedOrdering(Scala.seq(List.of(new SortOrder(
                                new BoundReference(0, range.key().dataType(), true),
                                range.order().direction(),
                                range.order().nullOrdering(),
                                Scala.seq(List.of()))))))
                        .toList());
    }

    private static Optional<Integer> rowsOf(Expression offset) {
        return Literals.valueOf(offset, Integer.class).filter(rows -> Math.abs((long) rows) <= Bound.LONGEST_OFFSET);
    }

    /** The limit is the expression that Spark's window builds for itself, so it fails and wraps alike. */
    private static Optional<Range> rangeOf(WindowExpression call, Expression written) {
        SortOrder order = call.windowSpec().orderSpec().head();
        Expression key = order.child();
        if (!Literals.isLiteral(written)
                || (key.dataType() instanceof DecimalType wide && wide.precision() == DecimalType.MAX_PRECISION())) {
            return Optional.empty();
        }
        Expression offset = order.direction() instanceof Descending$ ? new UnaryMinus(written) : written;
        if (offset.dataType() instanceof CalendarIntervalType) {
            offset = new Literal(offset.eval(InternalRow.empty()), offset.dataType());
        }
        Expression limit = sum(key, offset);
        // Spark lets a decimal limit outgrow the key's type.
        return Optional.of(new Range(
                key.dataType() instanceof DecimalType ? new Cast(key, limit.dataType(), Option.empty()) : key,
                limit,
                order));
    }

    private static Expression sum(Expression key, Expression offset) {
        boolean isMonths = offset.dataType() instanceof YearMonthIntervalType;
        String zone = SQLConf.get().sessionLocalTimeZone();
        if (key.dataType() instanceof DateType) {
            return isMonths
                    ? new DateAddYMInterval(key, offset)
                    : new DateAdd(
                            key,
                            offset.dataType() instanceof DayTimeIntervalType
                                    ? new ExtractANSIIntervalDays(offset)
                                    : offset);
        }
        if (key.dataType() instanceof DatetimeType) {
            return isMonths
                    ? new TimestampAddYMInterval(key, offset, Option.apply(zone))
                    : TimeVersions.plusInterval(key, offset, zone);
        }
        return new Add(key, offset);
    }
}
