package dev.sparkwebgpu.planner.exec;

import dev.sparkwebgpu.planner.Scala;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** The leaf under fused operators. On an executor it gives the rows that are being replayed. */
public final class ReplayInputExec extends JavaPlan {
    private static final long serialVersionUID = 1L;

    private final Seq<Attribute> output;

    public ReplayInputExec(Seq<Attribute> output) {
        this.output = output;
    }

    /** Asks an RDD over this leaf for the output of some rows. Narrow operators pass a partition down unchanged. */
    static Iterator<InternalRow> replay(RDD<InternalRow> operators, int partition, Iterator<InternalRow> rows) {
        return CollectionConverters.asJava(operators.iterator(new Rows(partition, rows), TaskContext.get()));
    }

    private record Rows(int index, Iterator<InternalRow> rows) implements Partition {}

    private static final class RowsRdd extends RDD<InternalRow> {
        private static final long serialVersionUID = 1L;

        RowsRdd(SparkContext context) {
            super(context, Scala.seq(List.of()), Scala.tag(InternalRow.class));
        }

        @Override
        public Partition[] getPartitions() {
            return new Partition[] {new Rows(0, Collections.emptyIterator())};
        }

        @Override
        public scala.collection.Iterator<InternalRow> compute(Partition partition, TaskContext context) {
            return CollectionConverters.asScala(((Rows) partition).rows());
        }
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return new RowsRdd(sparkContext());
    }

    @Override
    public Seq<Attribute> output() {
        return output;
    }

    @Override
    public AttributeSet producedAttributes() {
        return outputSet();
    }

    @Override
    public Seq<SparkPlan> children() {
        return Scala.seq(List.of());
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return this;
    }

    @Override
    protected List<Object> arguments() {
        return List.of(output);
    }
}
