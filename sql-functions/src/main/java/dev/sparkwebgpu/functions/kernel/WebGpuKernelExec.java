package dev.sparkwebgpu.functions.kernel;

import dev.sparkwebgpu.functions.table.TableCallExec;
import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.env.Settings;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Runs {@code webgpu_kernel}. Returns one row for each input row, in the same order. */
public final class WebGpuKernelExec extends TableCallExec {
    private static final long serialVersionUID = 1L;

    private final KernelCall call;

    public WebGpuKernelExec(KernelCall call, Seq<Attribute> inputs, Seq<Attribute> output, SparkPlan child) {
        super(inputs, output, child);
        this.call = call;
    }

    @Override
    public RDD<InternalRow> doExecute() {
        if (!Settings.isEnabled(conf())) {
            throw new IllegalStateException(
                    KernelTableFunction.NAME + " has no CPU form, and " + Setting.ENABLED.key() + " is false");
        }
        KernelWork work = new KernelWork(call.kernel(), Chains.typesOf(output), Settings.of(conf()), stageMetrics());
        return mapInput(work::rows, Scala.tag(InternalRow.class));
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new WebGpuKernelExec(call, inputs, output, children.head());
    }

    @Override
    protected List<Object> arguments() {
        return List.of(call, inputs, output, child);
    }
}
