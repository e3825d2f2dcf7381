package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.runtime.spark.JavaPlan;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.datasources.WriteFilesExecBase;
import org.apache.spark.sql.execution.datasources.WriteFilesSpec;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** The node by which Spark's command runs a stage that writes. The build for Spark 3.5 has its own version of this class. */
public final class WebGpuWriteExec extends JavaPlan implements WriteFilesExecBase {
    private static final long serialVersionUID = 1L;

    private final SparkPlan child;

    public WebGpuWriteExec(SparkPlan child) {
        this.child = child;
    }

    public static SparkPlan of(WriteFilesExec replaced, SparkPlan stage) {
        return new WebGpuWriteExec(stage);
    }

    @Override
    public RDD<WriterCommitMessage> doExecuteWrite(WriteFilesSpec write) {
        return ((WebGpuStageExec) child).write(write);
    }

    @Override
    public RDD<InternalRow> doExecute() {
        throw new IllegalStateException(nodeName() + " is outside a command");
    }

    @Override
    public Seq<Attribute> output() {
        return Scala.seq(List.of());
    }

    @Override
    public SparkPlan child() {
        return child;
    }

    @Override
    public Seq<SparkPlan> children() {
        return Scala.seq(List.of(child));
    }

    @Override
    public SparkPlan withNewChildInternal(SparkPlan newChild) {
        return new WebGpuWriteExec(newChild);
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new WebGpuWriteExec(children.head());
    }

    @Override
    protected List<Object> arguments() {
        return List.of(child);
    }
}
