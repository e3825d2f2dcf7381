package dev.sparkwebgpu.runtime.aggregate;

import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.aggregate.AggregatePlan;
import dev.sparkwebgpu.kernels.op.aggregate.AggregateProgram;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.planner.translate.AggregateTranslator;
import dev.sparkwebgpu.planner.translate.Aggregation;
import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.replay.ReplayInputExec;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.shuffle.RowChecksums;
import dev.sparkwebgpu.runtime.spark.BackgroundPreparation;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.StageTask;
import dev.sparkwebgpu.runtime.task.StageWork;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A stage that ends in an aggregate.
 *
 * @param finish from keys and buffers to the output, or null if those are the output
 * @param beneath Spark's operators up to the aggregate
 * @param aggregate Spark's aggregate, for a partition that the device has not begun
 * @param merger the same over keys and buffers, to go on from where the device stopped
 * @param rowToBuffer makes the merger's input of the aggregate's
 */
public record AggregateWork(
        AggregatePlan plan,
        @Nullable SelectPlan finish,
        boolean mayFlush,
        List<DataType> bufferTypes,
        Replayer beneath,
        Replayer aggregate,
        Replayer merger,
        List<Expression> rowToBuffer)
        implements StageWork.Computation {
    public static AggregateWork of(FusedOperators operators) {
        SparkPlan top = operators.top();
        SparkPlan beneath = top.children().head();
        Aggregation aggregation = new Aggregation(top);
        SparkPlan alone = top.withNewChildren(Scala.seq(List.of(ReplayInputExec.of(beneath.output()))));
        List<Attribute> buffers = aggregation.bufferColumns();
        Supplier<Replayer> ofBeneath = BackgroundPreparation.start(() -> Replayer.of(beneath));
        Supplier<Replayer> ofAggregate = BackgroundPreparation.start(() -> Replayer.of(Chains.withSorts(alone)));
        Supplier<Replayer> ofMerger = BackgroundPreparation.start(
                () -> Replayer.of(aggregation.merger(ReplayInputExec.of(Scala.seq(buffers)))));
        AggregatePlan plan = AggregateTranslator.translate(operators.bottomUp(), true);
        return new AggregateWork(
                plan,
                AggregateTranslator.finish(aggregation, true).orElse(null),
                // Where a task flushes depends on its memory and its batches, so a retry would have other checksums.
                aggregation.isPartial()
                        && plan.mergesExactlyAsBuffers()
                        && !RowChecksums.of(top.conf()).retriesOnMismatch(),
                buffers.stream().map(Attribute::dataType).toList(),
                ofBeneath.get(),
                ofAggregate.get(),
                ofMerger.get(),
                aggregation.rowToBuffer());
    }

    @Override
    public Iterator<Object> run(StageTask task) {
        AggregateProgram program = AggregateProgram.overRows(plan);
        Optional<DeviceProgram> finisher = Optional.ofNullable(finish).map(SelectProgram::of);
        Optional<GpuDevice> device =
                task.open(Stream.concat(Stream.of(program), finisher.stream()).toList());
        return device.isPresent()
                ? new AggregateOperator(this, task, device.get(), program, finisher)
                : task.present(task.through(aggregate, task.replayRest(beneath)));
    }
}
