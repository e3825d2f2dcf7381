package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.runtime.column.RowBlocks;
import dev.sparkwebgpu.runtime.column.WideRow;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Memo;
import dev.sparkwebgpu.runtime.spark.SameRowsExec;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.ColumnarToRowTransition;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Map;

/** Spark's conversion to rows, for batches of scalars, with no code to generate, compile and warm up for each query. */
public final class ToRowsExec extends SameRowsExec implements ColumnarToRowTransition {
    private static final long serialVersionUID = 1L;

    private final Memo<Map<String, SQLMetric>> metrics = new Memo<>();

    public ToRowsExec(SparkPlan child) {
        super(child);
    }

    @Override
    public RDD<InternalRow> doExecute() {
        List<DataType> types = Chains.typesOf(this);
        SQLMetric inputBatches = longMetric("numInputBatches");
        SQLMetric outputRows = longMetric("numOutputRows");
        return Scala.mapPartitions(child.executeColumnar(), InternalRow.class, (partition, batches) -> {
            RowBlocks blocks = new RowBlocks(types);
            Memo<UnsafeProjection> projection = new Memo<>();
            return Scala.concat(Scala.<ColumnarBatch, Iterator<InternalRow>>mapped(batches, batch -> {
                inputBatches.add(1);
                outputRows.add(batch.numRows());
                // A union can mix in the vectors of Spark's readers.
                return RowBlocks.reads(batch)
                        ? blocks.rowsOf(batch)
                        : batch instanceof WideRow
                                ? batch.rowIterator()
                                : Scala.mapped(
                                        batch.rowIterator(),
                                        projection.get(() -> UnsafeProjection.create(types.toArray(DataType[]::new))));
            }));
        });
    }

    @Override
    public Map<String, SQLMetric> metrics() {
        return metrics.get(() -> Scala.map(java.util.Map.of(
                "numOutputRows", SQLMetrics.createMetric(sparkContext(), "number of output rows"),
                "numInputBatches", SQLMetrics.createMetric(sparkContext(), "number of input batches"))));
    }

    @Override
    public SparkPlan child() {
        return child;
    }

    @Override
    public SparkPlan withNewChildInternal(SparkPlan newChild) {
        return new ToRowsExec(newChild);
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new ToRowsExec(children.head());
    }

    @Override
    public String nodeName() {
        return "ColumnarToRow";
    }

    @Override
    protected List<Object> arguments() {
        return List.of(child);
    }
}
