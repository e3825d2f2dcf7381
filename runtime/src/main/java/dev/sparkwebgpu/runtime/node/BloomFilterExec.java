package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.runtime.replay.ReplayInputExec;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.BloomFilterAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.sketch.BloomFilter;
import org.jspecify.annotations.Nullable;

/**
 * Either half of the {@code bloom_filter_agg} of a join's filter, on the CPU. It replaces
 * Spark's operator, which interprets each row and parses each partial filter while a large scan waits.
 */
public final class BloomFilterExec extends StandInExec {
    /** The name of the column of longs, none of them null, from which a join's filter is made. */
    public static final String HASHES = "webgpu_key_hash";

    private static final long serialVersionUID = 1L;

    public BloomFilterExec(FusedOperators aggregate, SparkPlan child) {
        super(aggregate, child);
    }

    /** Whether an operator aggregates just a column of {@link #HASHES}. */
    public static boolean replaces(SparkPlan operator) {
        return operator instanceof ObjectHashAggregateExec aggregate
                && aggregate.groupingExpressions().isEmpty()
                && aggregate.aggregateExpressions().size() == 1
                && aggregate.aggregateExpressions().head().aggregateFunction() instanceof BloomFilterAggregate function
                && function.child() instanceof Attribute hashes
                && hashes.name().equals(HASHES)
                && aggregate.child().output().size() == 1;
    }

    /** Both halves must be replaced, since Spark's operator cannot merge these partial filters. */
    public static SparkPlan replacing(SparkPlan operator) {
        if (!replaces(operator)) {
            return operator;
        }
        SparkPlan ours = new BloomFilterExec(FusedOperators.of(List.of(operator)), Chains.below(operator));
        ours.copyTagsFrom(operator);
        return ours;
    }

    @Override
    public RDD<InternalRow> doExecute() {
        var aggregate = (ObjectHashAggregateExec) operator.top();
        AggregateExpression expression = aggregate.aggregateExpressions().head();
        var function = (BloomFilterAggregate) expression.aggregateFunction();
        if (expression.mode() instanceof Partial$) {
            return ofEachPartition(
                    rows -> filterOf(rows, function), List.of(new BoundReference(0, DataTypes.BinaryType, true)));
        }
        SparkPlan filter = ReplayInputExec.of(aggregate.aggregateAttributes());
        return ofEachPartition(
                BloomFilterExec::merged,
                Scala.list(aggregate.resultExpressions()).stream()
                        .map(result -> Chains.bound((Expression) result, filter))
                        .toList());
    }

    private interface Maker extends Serializable {
        byte @Nullable [] apply(Iterator<InternalRow> rows);
    }

    private RDD<InternalRow> ofEachPartition(Maker maker, List<Expression> results) {
        return Scala.mapPartitions(
                child.execute(),
                InternalRow.class,
                (partition, rows) -> List.<InternalRow>of(UnsafeProjection.create(Scala.seq(results))
                                .apply(new GenericInternalRow(new Object[] {maker.apply(rows)})))
                        .iterator());
    }

    /** Spark would cap the number of items, and so hash a large table's keys six times each, into a filter too full to use. */
    private static byte[] filterOf(Iterator<InternalRow> hashes, BloomFilterAggregate function) {
        BloomFilter filter =
                BloomFilter.create((Long) function.estimatedNumItemsExpression().eval(null), (Long)
                        function.numBitsExpression().eval(null));
        while (hashes.hasNext()) {
            filter.putLong(hashes.next().getLong(0));
        }
        return function.serialize(filter);
    }

    /** Merges filters by an OR of all their bytes. Their headers are equal, so those come through unchanged. */
    private static byte @Nullable [] merged(Iterator<InternalRow> parts) {
        if (!parts.hasNext()) {
            return null;
        }
        byte[] all = parts.next().getBinary(0);
        while (parts.hasNext()) {
            byte[] part = parts.next().getBinary(0);
            for (int at = 0; at < all.length; at++) {
                all[at] |= part[at];
            }
        }
        return all;
    }

    @Override
    protected SparkPlan with(FusedOperators otherOperator, SparkPlan otherChild) {
        return new BloomFilterExec(otherOperator, otherChild);
    }
}
