package dev.sparkwebgpu.functions.kernel;

import dev.sparkwebgpu.functions.table.TableCall;
import dev.sparkwebgpu.kernels.op.user.UserKernel;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/**
 * A call of {@code webgpu_kernel}. The call's inputs are the columns that the kernel binds, followed by the columns
 * that are copied to the output.
 */
public record KernelCall(UserKernel kernel) implements TableCall {
    @Override
    public SparkPlan plan(Seq<Attribute> inputs, Seq<Attribute> output, SparkPlan child) {
        return new WebGpuKernelExec(this, inputs, output, child);
    }

    /** A short form for printed plans. The WGSL source is too long to show there. */
    @Override
    public String toString() {
        return "%s(%d lines)"
                .formatted(KernelTableFunction.NAME, kernel.wgsl().lines().count());
    }
}
