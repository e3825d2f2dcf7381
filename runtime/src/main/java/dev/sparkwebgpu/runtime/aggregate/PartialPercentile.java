package dev.sparkwebgpu.runtime.aggregate;

import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.stream.DoubleStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.ApproximatePercentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.ApproximatePercentile.PercentileDigest;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Makes the same buffers of rows as Spark's {@code percentile_approx} does, but with {@link FastQuantiles}. */
public final class PartialPercentile extends TypedImperativeAggregate<PercentileDigest> implements Serializable {
    private static final long serialVersionUID = 1L;
    // Such a decimal's digits and its power of ten are exact as doubles, so their quotient is rounded once.
    private static final int MOST_EXACT_DIGITS = 15;

    private static final double[] POWERS_OF_TEN = DoubleStream.iterate(1, power -> power * 10)
            .limit(MOST_EXACT_DIGITS + 1)
            .toArray();

    private final Expression child;
    private final double relativeError;
    private final int bufferOffset;
    private final int inputOffset;

    public PartialPercentile(Expression child, double relativeError, int bufferOffset, int inputOffset) {
        this.child = child;
        this.relativeError = relativeError;
        this.bufferOffset = bufferOffset;
        this.inputOffset = inputOffset;
    }

    /** Returns a call that gives the same buffers as the one given. */
    public static AggregateExpression replacing(AggregateExpression call) {
        if (!(call.aggregateFunction() instanceof ApproximatePercentile sparks && call.mode() instanceof Partial$)
                || SparkTypes.scalar(sparks.child().dataType()).isEmpty()) {
            return call;
        }
        double error = sparks.createAggregationBuffer().quantileSummaries().relativeError();
        return call.copy(
                new PartialPercentile(sparks.child(), error, 0, 0),
                call.mode(),
                call.isDistinct(),
                call.filter(),
                call.resultId());
    }

    @Override
    public PercentileDigest createAggregationBuffer() {
        return new PercentileDigest(new FastQuantiles(new PercentileDigest(relativeError).quantileSummaries()));
    }

    @Override
    public PercentileDigest update(PercentileDigest buffer, InternalRow row) {
        Object value = child.eval(row);
        if (value instanceof Decimal decimal) {
            boolean isExact = decimal.precision() <= MOST_EXACT_DIGITS
                    && decimal.scale() >= 0
                    && decimal.scale() <= MOST_EXACT_DIGITS;
            buffer.add(isExact ? decimal.toUnscaledLong() / POWERS_OF_TEN[decimal.scale()] : decimal.toDouble());
        } else if (value != null) {
            buffer.add(((Number) value).doubleValue());
        }
        return buffer;
    }

    @Override
    public PercentileDigest merge(PercentileDigest buffer, PercentileDigest other) {
        buffer.merge(other);
        return buffer;
    }

    @Override
    public Object eval(PercentileDigest buffer) {
        throw new IllegalStateException("A partial aggregate was asked for its value");
    }

    @Override
    public byte[] serialize(PercentileDigest buffer) {
        return ApproximatePercentile.serializer().serialize(buffer);
    }

    @Override
    public PercentileDigest deserialize(byte[] bytes) {
        return ApproximatePercentile.serializer().deserialize(bytes);
    }

    @Override
    public int mutableAggBufferOffset() {
        return bufferOffset;
    }

    @Override
    public int inputAggBufferOffset() {
        return inputOffset;
    }

    @Override
    public ImperativeAggregate withNewMutableAggBufferOffset(int offset) {
        return new PartialPercentile(child, relativeError, offset, inputOffset);
    }

    @Override
    public ImperativeAggregate withNewInputAggBufferOffset(int offset) {
        return new PartialPercentile(child, relativeError, bufferOffset, offset);
    }

    @Override
    public String prettyName() {
        return "percentile_approx";
    }

    @Override
    public DataType dataType() {
        return DataTypes.BinaryType;
    }

    @Override
    public boolean nullable() {
        return true;
    }

    @Override
    public Seq<Expression> children() {
        return Scala.seq(List.of(child));
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return new PartialPercentile(children.head(), relativeError, bufferOffset, inputOffset);
    }

    @Override
    public int productArity() {
        return 4;
    }

    @Override
    public Object productElement(int index) {
        return List.of(child, relativeError, bufferOffset, inputOffset).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof PartialPercentile;
    }
}
