package dev.sparkwebgpu.runtime.sort;

import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.sort.SortPlan;
import dev.sparkwebgpu.kernels.op.sort.SortProgram;
import dev.sparkwebgpu.kernels.op.window.GroupLimit;
import dev.sparkwebgpu.kernels.op.window.GroupLimitProgram;
import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.node.SortRowsExec;
import dev.sparkwebgpu.runtime.replay.ReplayInputExec;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.StageTask;
import dev.sparkwebgpu.runtime.task.StageWork;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.spark.sql.catalyst.expressions.InterpretedOrdering;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * A stage that ends in a sort.
 *
 * @param beneath Spark's operators up to the sort
 * @param sorter Spark's sort
 */
public record SortWork(
        SortPlan plan, @Nullable GroupLimit groups, InterpretedOrdering ordering, Replayer beneath, Replayer sorter)
        implements StageWork.Computation {
    public static SortWork of(FusedOperators operators) {
        SortRowsExec sort = (SortRowsExec) operators.top();
        SparkPlan rows = Chains.below(sort);
        SparkPlan input = ReplayInputExec.of(rows.output());
        Seq<NamedExpression> output = Scala.seq(Scala.list(sort.output()));
        return new SortWork(
                SortRowsExec.translate(operators.bottomUp(), true),
                sort.groups().orElse(null),
                new InterpretedOrdering(sort.order(), rows.output()),
                Replayer.of(rows),
                Replayer.of(
                        sort.limit() == SortPlan.NO_LIMIT
                                ? new SortExec(sort.order(), false, input, 0)
                                : new TakeOrderedAndProjectExec(sort.limit(), sort.order(), output, input, 0)));
    }

    @Override
    public Iterator<Object> run(StageTask task) {
        DeviceProgram program =
                groups == null ? new SortProgram(plan) : new GroupLimitProgram(plan, groups, OptionalInt.empty());
        Optional<GpuDevice> device = task.open(List.of(program));
        return device.isPresent()
                ? new SortOperator(this, task, device.get(), program)
                : task.present(task.through(sorter, task.replayRest(beneath)));
    }
}
