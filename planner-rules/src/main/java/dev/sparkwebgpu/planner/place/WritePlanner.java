package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.runtime.node.WebGpuWriteExec;
import dev.sparkwebgpu.runtime.parquet.ParquetScan;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;

/** Plans a write, over a child that has been planned. */
final class WritePlanner {
    private WritePlanner() {}

    static SparkPlan plan(WriteFilesExec write, DeviceEligibility placement) {
        Optional<String> refusal = ChainPlanner.refusalAlone(write, placement);
        if (refusal.isPresent()) {
            return Reasons.leave(write, refusal.get());
        }
        SparkPlan stage = OperatorRules.stage(List.of(write), decoded(write.child()));
        SparkPlan ours = WebGpuWriteExec.of(write, stage);
        ours.copyTagsFrom(write);
        return ours;
    }

    /** The write reads on the host, so a file that is only copied needs a stage to decode it. */
    private static SparkPlan decoded(SparkPlan input) {
        boolean picks = Reasons.isIdle(input);
        SparkPlan source = picks ? Chains.below(input) : input;
        if (!ParquetScan.decodes(source)) {
            return input;
        }
        SparkPlan columns = picks ? input : new ProjectExec(Scala.seq(Scala.list(input.output())), input);
        return ChainPlanner.obstacle(columns).isPresent() ? input : OperatorRules.stage(List.of(columns), source);
    }
}
