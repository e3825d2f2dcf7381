package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.op.window.Bound;
import dev.sparkwebgpu.kernels.op.window.Ranking;
import dev.sparkwebgpu.kernels.op.window.WindowFrame;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.LeafExpression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;

/** The window functions and their frames. */
public final class WindowRules {
    /** How users write the supported functions, in Markdown. */
    public static final String WRITTEN =
            "`row_number`, `rank`, `dense_rank`, `percent_rank`, `cume_dist`, `ntile`, `lag`, `lead`, and over a frame "
                    + "`count`, `sum`, `avg`, `min`, `max`, `first`, `last`";

    private static final Map<Class<?>, Ranking> RANKINGS =
            Map.of(RowNumber.class, Ranking.ROW_NUMBER, Rank.class, Ranking.RANK, DenseRank.class, Ranking.DENSE_RANK);
    private static final Set<Class<?>> AGGREGATES =
            Set.of(Count.class, Sum.class, Average.class, Min.class, Max.class, First.class, Last.class);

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
            return offset.ignoreNulls()
                    ? Optional.of(function.prettyName() + ": IGNORE NULLS is not supported")
                    : frameObstacle(call)
                            .or(() -> Translator.obstacle(offset.input()))
                            .or(() -> defaultObstacle(function));
        }
        if (function instanceof AggregateExpression aggregate) {
            return aggregate.isDistinct()
                            || !AGGREGATES.contains(
                                    aggregate.aggregateFunction().getClass())
                    ? unsupported(aggregate.aggregateFunction())
                    : frameObstacle(call)
                            .or(() -> AggregateTranslator.obstacle(applied(aggregate), true, Translator::obstacle));
        }
        return unsupported(function);
    }

    private static Optional<String> unsupported(Expression function) {
        return Optional.of(function.prettyName() + " is not supported over a window");
    }

    private static Optional<String> frameObstacle(WindowExpression call) {
        return frameOf(call).isPresent()
                ? Optional.empty()
                : Optional.of("a frame is a RANGE with an offset, or has an offset of over a billion rows");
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

    /**
     * The frame, if the device supports it. The frame of {@code lag} or {@code lead} is the one row that the function
     * reads.
     */
    static Optional<WindowFrame> frameOf(WindowExpression call) {
        if (!(call.windowSpec().frameSpecification() instanceof SpecifiedWindowFrame written)) {
            return Optional.empty();
        }
        SpecifiedWindowFrame frame =
                call.windowFunction() instanceof FrameLessOffsetWindowFunction offset ? offset.fakeFrame() : written;
        boolean isRows = frame.frameType() instanceof RowFrame$;
        return bound(frame.lower(), UnboundedPreceding$.MODULE$, isRows)
                .flatMap(lower -> bound(frame.upper(), UnboundedFollowing$.MODULE$, isRows)
                        .map(upper -> new WindowFrame(lower, upper)));
    }

    private static Optional<Bound> bound(Expression bound, Expression unbounded, boolean isRows) {
        if (bound.equals(unbounded)) {
            return Optional.of(Bound.Edge.PARTITION);
        }
        if (bound instanceof CurrentRow$) {
            return Optional.of(isRows ? Bound.Offset.CURRENT_ROW : Bound.Edge.PEERS);
        }
        return Literals.valueOf(bound, Integer.class)
                .filter(rows -> isRows && Math.abs((long) rows) <= Bound.LONGEST_OFFSET)
                .map(Bound.Offset::new);
    }
}
