package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.translate.PossibleErrors;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.ExpressionApi;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.BloomFilterAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.CentralMomentAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Covariance;
import org.apache.spark.sql.catalyst.expressions.aggregate.HyperLogLogPlusPlus;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.PearsonCorrelation;
import org.apache.spark.sql.catalyst.expressions.aggregate.Percentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.PivotFirst;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.columnar.CachedRDDBuilder;
import org.apache.spark.sql.execution.columnar.InMemoryRelation$;
import scala.collection.immutable.Seq;

/** Knows which of Spark's functions, operators and callers depend on where a row is among the others. */
final class RowPositions {
    // Users' code gets whole partitions from these. Logical and physical nodes have the same names.
    private static final Pattern GIVES_PARTITIONS_AWAY =
            Pattern.compile("Sample|MapPartitions|MapIn|(Spark|Hive)?ScriptTransformation|AttachDistributedSequence");
    private static final String DATASET = Dataset.class.getName();
    // The methods that plan a query for an RDD, with their classes.
    private static final Map<String, String> MAKES_RDD = Map.of(
            "rdd", DATASET,
            "materializedRdd", DATASET,
            "withNewRDDExecutionId", DATASET,
            "checkpoint", DATASET,
            "toRdd", QueryExecution.class.getName(),
            "apply", InMemoryRelation$.class.getName(),
            "buildBuffers", CachedRDDBuilder.class.getName());

    // Sums and moments of floating point may differ in their last bits in any case.
    private static final List<Class<?>> IGNORE_ORDER = List.of(
            Count.class,
            Sum.class,
            Average.class,
            CentralMomentAgg.class,
            Covariance.class,
            PearsonCorrelation.class,
            BitAggregate.class,
            HyperLogLogPlusPlus.class,
            BloomFilterAggregate.class,
            Percentile.class,
            PivotFirst.class);

    private RowPositions() {}

    /** Whether an operator uses each row's partition and position, as a sample or {@code rand} does. */
    static boolean areUsedBy(QueryPlan<?> operator) {
        return GIVES_PARTITIONS_AWAY.matcher(operator.nodeName()).lookingAt()
                || !operator.expressions().forall(Expression::deterministic);
    }

    /**
     * Whether this thread is planning a query for a cache, a checkpoint or an RDD, to which a later job may do anything.
     * Spark plans those just as it does for {@code collect}, so only the caller tells them apart.
     */
    static boolean outliveQuery() {
        return StackWalker.getInstance()
                .walk(frames ->
                        frames.anyMatch(frame -> frame.getClassName().equals(MAKES_RDD.get(frame.getMethodName()))));
    }

    /** Whether an aggregate's values, or the keys that it keeps, depend on the order of its input. */
    static boolean decideAggregate(QueryPlan<?> aggregate, Seq<?> keys) {
        return keys.exists(key -> ExpressionApi.hasCollation(((Expression) key).dataType()))
                || aggregate
                        .expressions()
                        .exists(tree ->
                                tree.exists(part -> part instanceof AggregateFunction function && decide(function)));
    }

    private static boolean decide(AggregateFunction function) {
        if (function instanceof Min || function instanceof Max) {
            // Of values that tie, such as 0.0 and -0.0, these keep the first.
            return ExpressionApi.hasCollation(function.dataType()) || SparkTypes.hasFloat(function.dataType());
        }
        return PossibleErrors.mayOverflow(function)
                || IGNORE_ORDER.stream().noneMatch(kind -> kind.isInstance(function));
    }
}
