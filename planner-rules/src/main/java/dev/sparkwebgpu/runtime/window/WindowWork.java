package dev.sparkwebgpu.runtime.window;

import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.window.WindowPass;
import dev.sparkwebgpu.kernels.op.window.WindowPlan;
import dev.sparkwebgpu.kernels.op.window.WindowProgram;
import dev.sparkwebgpu.planner.translate.WindowChain;
import dev.sparkwebgpu.planner.translate.WindowTranslator;
import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.replay.ReplayInputExec;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.StageTask;
import dev.sparkwebgpu.runtime.task.StageWork;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.InterpretedOrdering;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * A stage that begins with a window or a group limit.
 *
 * @param partitions orders the input by the keys of its partitions
 * @param windows Spark's group limit and window
 * @param above Spark's operators after those
 */
public record WindowWork(WindowPlan plan, InterpretedOrdering partitions, Replayer windows, Replayer above)
        implements StageWork.Computation {

    public static WindowWork of(FusedOperators operators) {
        WindowChain chain = new WindowChain(operators.bottomUp());
        SparkPlan windows = chain.windows().get(chain.windows().size() - 1);
        return new WindowWork(
                WindowTranslator.translate(operators.bottomUp(), true),
                new InterpretedOrdering(
                        Scala.seq(chain.order().subList(0, chain.partitionKeys().size())),
                        chain.input().output()),
                Replayer.of(windows),
                Replayer.of(
                        chain.above().isEmpty()
                                ? ReplayInputExec.of(windows.output())
                                : FusedOperators.of(chain.above()).top()));
    }

    @Override
    public Iterator<Object> run(StageTask task) {
        WindowProgram program = new WindowProgram(plan, WindowPass.OUTPUT);
        Optional<GpuDevice> device = task.open(List.of(program));
        return device.isPresent()
                ? new WindowOperator(this, task, device.get(), program)
                : task.present(task.through(above, task.replayRest(windows)));
    }
}
