package dev.sparkwebgpu.runtime.node;

import com.google.common.collect.Lists;
import dev.sparkwebgpu.runtime.join.BroadcastBlocks;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.SameRowsExec;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Tuple2;
import scala.collection.immutable.IndexedSeq;

/** Gives its child's batches as the records of {@link BroadcastBlocks}, for Spark to collect. It appears in no plan. */
final class PackedRecordsExec extends SameRowsExec {
    private static final long serialVersionUID = 1L;

    private volatile long tableBytes;

    public PackedRecordsExec(SparkPlan child) {
        super(child);
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return BroadcastBlocks.pack(child.executeColumnar(), Chains.typesOf(child));
    }

    /** Counts rows, and not records, for the exchange's metric and for adaptive execution. */
    @Override
    public Tuple2<Object, scala.collection.Iterator<InternalRow>> executeCollectIterator() {
        List<InternalRow> records =
                Lists.newArrayList(Scala.asJava(super.executeCollectIterator()._2()));
        BroadcastBlocks blocks = new BroadcastBlocks(Chains.typesOf(child), records);
        tableBytes = blocks.tableBytes();
        return new Tuple2<>(blocks.rowCount(), Scala.asScala(records.iterator()));
    }

    /** Zero until the records have been collected. */
    long tableBytes() {
        return tableBytes;
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new PackedRecordsExec(children.head());
    }

    @Override
    protected List<Object> arguments() {
        return List.of(child);
    }
}
