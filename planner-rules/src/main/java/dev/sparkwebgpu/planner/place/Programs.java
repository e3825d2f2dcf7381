package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.aggregate.AggregateProgram;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.kernels.op.sort.SortProgram;
import dev.sparkwebgpu.kernels.op.window.WindowPass;
import dev.sparkwebgpu.kernels.op.window.WindowProgram;
import dev.sparkwebgpu.planner.translate.AggregateTranslator;
import dev.sparkwebgpu.planner.translate.Aggregation;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import dev.sparkwebgpu.planner.translate.WindowChain;
import dev.sparkwebgpu.planner.translate.WindowTranslator;
import dev.sparkwebgpu.runtime.node.SortRowsExec;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.execution.SparkPlan;

/** The device's program for the operators of a stage, made on the driver to be looked at. */
final class Programs {
    private Programs() {}

    static DeviceProgram of(List<SparkPlan> bottomUp) {
        SparkPlan last = bottomUp.get(bottomUp.size() - 1);
        if (WindowChain.begins(bottomUp)) {
            return new WindowProgram(WindowTranslator.translate(bottomUp, false), WindowPass.OUTPUT);
        }
        if (last instanceof SortRowsExec) {
            return new SortProgram(SortRowsExec.translate(bottomUp, false));
        }
        return Aggregation.isCandidate(last)
                ? AggregateProgram.overRows(AggregateTranslator.translate(bottomUp, false))
                : SelectProgram.of(StageTranslator.translate(bottomUp, false));
    }

    /** The kernels that were generated for a stage. No text of the query is in them. */
    static String wgsl(WebGpuStageExec stage) {
        return of(stage.operators().bottomUp()).kernels().stream()
                .map(kernel -> "// " + stage.nodeName() + ", kernel " + kernel.name() + "\n" + kernel.wgsl() + "\n")
                .collect(Collectors.joining());
    }
}
