package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.runtime.node.WebGpuWriteExec;
import java.util.List;
import java.util.Optional;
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
        SparkPlan stage = OperatorRules.stage(List.of(write), DecodingStages.over(write.child()));
        SparkPlan ours = WebGpuWriteExec.of(write, stage);
        ours.copyTagsFrom(write);
        return ours;
    }
}
