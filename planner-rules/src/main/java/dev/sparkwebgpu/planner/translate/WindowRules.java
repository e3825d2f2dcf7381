package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.op.window.Bound;
import dev.sparkwebgpu.kernels.op.window.Ranking;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.LeafExpression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.OffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.StddevPop;
import org.apache.spark.sql.catalyst.expressions.aggregate.StddevSamp;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.expressions.aggregate.VariancePop;
import org.apache.spark.sql.catalyst.expressions.aggregate.VarianceSamp;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;

/** The window functions. */
public final class WindowRules {
    /** How users write the supported functions, in Markdown. */
    public static final String WRITTEN =
            "`row_number`, `rank`, `dense_rank`, `percent_rank`, `cume_dist`, `ntile`, `lag`, `lead`, and over a frame "
                    + "`nth_value`, `count`, `sum`, `avg`, `min`, `max`, `first`, `last`, the variances and the standard deviations";

    private static final Map<Class<?>, Ranking> RANKINGS =
            Map.of(RowNumber.class, Ranking.ROW_NUMBER, Rank.class, Ranking.RANK, DenseRank.class, Ranking.DENSE_RANK);
    private static final Set<Class<?>> AGGREGATES = Set.of(
            Count.class,
            Sum.class,
            Average.class,
            Min.class,
            Max.class,
            First.class,
            Last.class,
            VarianceSamp.class,
            VariancePop.class,
            StddevSamp.class,
            StddevPop.class);

    private WindowRules() {}

    public static Optional<Ranking> rankingOf(Expression function) {
        return Optional.ofNullable(RANKINGS.get(function.getClass()));
    }

    /** Says why a function cannot be translated. */
    static Optional<String> obstacle(WindowExpression call) {
        Expression function = call.windowFunction();
        if (rankingOf(function).isPresent() || Distributions.has(function)) {
            return Optional.empty();
        }
        if (function instanceof FrameLessOffsetWindowFunction offset) {
            return WindowFrames.obstacle(call)
                    .or(() -> offsetObstacle(offset, offset.ignoreNulls()))
                    .or(() -> defaultObstacle(function));
        }
        if (function instanceof NthValue nth) {
            return WindowFrames.obstacle(call).or(() -> offsetObstacle(nth, true));
        }
        if (function instanceof AggregateExpression aggregate) {
            return aggregate.isDistinct()
                            || !AGGREGATES.contains(
                                    aggregate.aggregateFunction().getClass())
                    ? unsupported(aggregate.aggregateFunction())
                    : WindowFrames.obstacle(call)
                            .or(() -> flatness(
                                    aggregate, aggregate.aggregateFunction().prettyName()))
                            .or(() -> AggregateTranslator.obstacle(applied(aggregate), true, Translator::obstacle));
        }
        return unsupported(function);
    }

    /** The number of rows by which a function looks ahead, or of the row in its frame. */
    static long offsetOf(OffsetWindowFunction function) {
        return ((Number) function.offset().eval(InternalRow.empty())).longValue();
    }

    private static Optional<String> offsetObstacle(OffsetWindowFunction function, boolean needsFlatValue) {
        String name = ((Expression) function).prettyName();
        if (!function.offset().foldable()
                || function.offset().eval(InternalRow.empty()) == null
                || Math.abs(offsetOf(function)) > Bound.LONGEST_OFFSET / 2) {
            return Optional.of(name + ": its offset is not a number below half a billion");
        }
        if (function.ignoreNulls() && Math.abs(offsetOf(function)) != 1) {
            return Optional.of(name + ": IGNORE NULLS is supported only with an offset of 1");
        }
        return Translator.obstacle(function.input())
                .or(() -> needsFlatValue ? flatness(function.input(), name) : Optional.empty());
    }

    private static Optional<String> flatness(Expression value, String user) {
        return AggregateTranslator.typeObstacle(value)
                .filter(reason -> SparkTypes.scalar(value.dataType()).isEmpty())
                .map(reason -> user + ": " + reason);
    }

    private static Optional<String> unsupported(Expression function) {
        return Optional.of(function.prettyName() + " is not supported over a window");
    }

    static Aggregation.Applied applied(AggregateExpression aggregate) {
        return new Aggregation.Applied(aggregate, aggregate.aggregateFunction(), List.of());
    }

    /**
     * The default value of {@code lag} or {@code lead}, read by position because its accessor is a Java keyword. Spark
     * leaves a null default untyped, so this gives it the function's type.
     */
    static Expression defaultOf(Expression offsetFunction) {
        Expression written = offsetFunction.children().apply(2);
        return written.dataType() instanceof NullType && written instanceof LeafExpression
                ? new Literal(null, offsetFunction.dataType())
                : written;
    }

    private static Optional<String> defaultObstacle(Expression offsetFunction) {
        Expression value = defaultOf(offsetFunction);
        return DataType.equalsIgnoreNullability(value.dataType(), offsetFunction.dataType())
                ? Translator.obstacle(value)
                : Optional.of(offsetFunction.prettyName() + ": its default has another type");
    }
}
