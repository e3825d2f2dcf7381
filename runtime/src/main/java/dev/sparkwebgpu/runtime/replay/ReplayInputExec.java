package dev.sparkwebgpu.runtime.replay;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.runtime.spark.JavaPlan;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.InterruptibleIterator;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** The leaf of a replay plan. On an executor it returns the rows that are being replayed, or a join's build side. */
public final class ReplayInputExec extends JavaPlan {
    private static final long serialVersionUID = 1L;

    /** Says whether the leaf is a join's build side, and holds the broadcast if the join has one. */
    public record Source(boolean isTable, @Nullable Broadcast<?> broadcast) implements Serializable {}

    record Rows(int index, Iterator<InternalRow> rows, Iterator<InternalRow> table) implements Partition {}

    private final Seq<Attribute> output;
    private final Source source;

    public ReplayInputExec(Seq<Attribute> output, Source source) {
        this.output = output;
        this.source = source;
    }

    public static ReplayInputExec of(Seq<Attribute> output) {
        return new ReplayInputExec(output, new Source(false, null));
    }

    public static ReplayInputExec ofTable(Seq<Attribute> output, @Nullable Broadcast<?> broadcast) {
        return new ReplayInputExec(output, new Source(true, broadcast));
    }

    private static final class RowsRdd extends RDD<InternalRow> {
        private static final long serialVersionUID = 1L;

        private final boolean isTable;

        RowsRdd(SparkContext context, boolean isTable) {
            super(context, Scala.seq(List.of()), Scala.tag(InternalRow.class));
            this.isTable = isTable;
        }

        @Override
        public Partition[] getPartitions() {
            return new Partition[] {new Rows(0, Collections.emptyIterator(), Collections.emptyIterator())};
        }

        @Override
        public scala.collection.Iterator<InternalRow> compute(Partition partition, TaskContext context) {
            // Spark's operators leave it to their source to notice that the task was cancelled.
            return new InterruptibleIterator<>(
                    context, Scala.asScala(isTable ? ((Rows) partition).table() : ((Rows) partition).rows()));
        }
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return new RowsRdd(sparkContext(), source.isTable());
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> Broadcast<T> doExecuteBroadcast() {
        return (Broadcast<T>) requireNonNull(source.broadcast());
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
        return List.of(output, source);
    }
}
