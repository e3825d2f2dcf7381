package dev.sparkwebgpu.runtime.replay;

import dev.sparkwebgpu.runtime.spark.PlanApi;
import dev.sparkwebgpu.runtime.spark.SameRowsExec;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeAndComment;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import scala.Tuple2;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Wraps a whole-stage codegen node of a replay plan, and defers compiling its code. Spark compiles on the driver to
 * find out whether it must run the operators one by one instead. That would delay every stage, so this node leaves the
 * decision to the executor that replays.
 */
public final class DeferredCodegenExec extends SameRowsExec {
    private static final long serialVersionUID = 1L;

    private final WholeStageCodegenExec stage;

    public DeferredCodegenExec(WholeStageCodegenExec stage) {
        super(stage);
        this.stage = stage;
    }

    @Override
    public RDD<InternalRow> doExecute() {
        Tuple2<CodegenContext, CodeAndComment> generated = stage.doCodeGen();
        var factory = PlanApi.evaluators(
                generated._2(),
                stage.longMetric("pipelineTime"),
                Scala.list(generated._1().references()).toArray());
        Seq<RDD<InternalRow>> inputs = ((CodegenSupport) stage.child()).inputRDDs();
        return new FusedOrUnfusedRdd(
                inputs.size() == 1
                        ? inputs.head().mapPartitionsWithEvaluator(factory, Scala.tag(InternalRow.class))
                        : inputs.head()
                                .zipPartitionsWithEvaluator(inputs.last(), factory, Scala.tag(InternalRow.class)),
                stage.child().execute(),
                generated._2(),
                conf().hugeMethodLimit(),
                conf().codegenFallback());
    }

    private static final class FusedOrUnfusedRdd extends RDD<InternalRow> {
        private static final long serialVersionUID = 1L;

        private final RDD<InternalRow> unfused;
        private final CodeAndComment code;
        private final int largestMethod;
        private final boolean fallsBack;

        FusedOrUnfusedRdd(
                RDD<InternalRow> fused,
                RDD<InternalRow> unfused,
                CodeAndComment code,
                int largestMethod,
                boolean fallsBack) {
            super(fused, Scala.tag(InternalRow.class));
            this.unfused = unfused;
            this.code = code;
            this.largestMethod = largestMethod;
            this.fallsBack = fallsBack;
        }

        @Override
        public Partition[] getPartitions() {
            // Compute the partitions now: an RDD serializes only the parents that it has already looked up.
            unfused.partitions();
            return firstParent(Scala.tag(InternalRow.class)).partitions();
        }

        @Override
        public scala.collection.Iterator<InternalRow> compute(Partition partition, TaskContext context) {
            return (compiles() ? firstParent(Scala.tag(InternalRow.class)) : unfused).iterator(partition, context);
        }

        private boolean compiles() {
            try {
                return CodeGenerator.compile(code)._2().maxMethodCodeSize() <= largestMethod;
            } catch (Exception failure) {
                // Scala throws checked exceptions without declaring them.
                return !fallsBack;
            }
        }
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new DeferredCodegenExec((WholeStageCodegenExec) children.head());
    }

    @Override
    protected List<Object> arguments() {
        return List.of(stage);
    }
}
