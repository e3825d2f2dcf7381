package dev.sparkwebgpu.runtime.join;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.spill.BatchStore;
import dev.sparkwebgpu.kernels.wgpu.Cancellation;
import dev.sparkwebgpu.runtime.column.PackedInput;
import dev.sparkwebgpu.runtime.column.StageInput;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.StageTask;
import dev.sparkwebgpu.runtime.task.StageWork;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.types.DataType;

/**
 * A full outer join, as a left outer join and then an anti join of the right side with the left. Both inputs are kept,
 * so that each can be read twice. No row of a table is ever marked, so any batch can be replayed by itself.
 *
 * @param whole Spark's join, for inputs that cannot be kept as batches
 */
public record FullJoinOperator(StageWork matched, StageWork unmatched, Replayer whole)
        implements StageWork.Computation {
    /** {@code describer} makes the work of a stage with other operators and the same output. */
    public static FullJoinOperator of(FusedOperators operators, Function<FusedOperators, StageWork> describer) {
        ShuffledHashJoinExec join = (ShuffledHashJoinExec) operators.top();
        SparkPlan anti = new ShuffledHashJoinExec(
                join.rightKeys(),
                join.leftKeys(),
                LeftAnti$.MODULE$,
                BuildRight$.MODULE$,
                join.condition(),
                join.right(),
                join.left(),
                false);
        List<NamedExpression> columns = new ArrayList<>();
        Scala.list(join.left().output())
                .forEach(column -> columns.add(Chains.alias(
                        new Literal(null, column.dataType()), column.name(), NamedExpression.newExprId())));
        columns.addAll(Scala.list(join.right().output()));
        return new FullJoinOperator(
                describer.apply(FusedOperators.of(List.of(Scala.copy(join, Map.of("joinType", LeftOuter$.MODULE$))))),
                describer.apply(FusedOperators.of(List.of(anti, new ProjectExec(Scala.seq(columns), anti)))),
                Replayer.of(join));
    }

    @Override
    public Iterator<Object> run(StageTask task) {
        BatchStore.Room room = new BatchStore.Room(task.spills(), HostMemory.heapBytes());
        BatchStore left = new BatchStore(room);
        BatchStore right = new BatchStore(room);
        StageInput leftInput = task.inputs().streamed().open(Optional.empty(), task.timings());
        StageInput rightInput = requireNonNull(task.inputs().table()).get();
        Stream.<Runnable>of(left::close, right::close, leftInput::close, rightInput::close)
                .forEach(task::atEnd);
        try {
            keep(task, leftInput, left);
            keep(task, rightInput, right);
        } catch (DeviceFailure refusal) {
            task.giveUp(refusal);
            return task.present(whole.run(
                    true,
                    task.partition(),
                    rowsOf(left, leftInput, matched.inputTypes()),
                    rowsOf(right, rightInput, unmatched.inputTypes())));
        }
        List<Supplier<Iterator<Object>>> passes =
                List.of(() -> pass(task, matched, left, right), () -> pass(task, unmatched, right, left));
        return Scala.concat(Scala.mapped(passes.iterator(), Supplier::get));
    }

    private static void keep(StageTask task, StageInput input, BatchStore store) {
        // Small, since they are only ever gathered into larger ones.
        BatchSize size = new BatchSize(Math.min(task.work().settings().batchRows(), 1 << 10), 32 << 10);
        for (HostBatch next = input.nextOnHost(size); next != null; next = input.nextOnHost(size)) {
            try (HostBatch batch = next) {
                Cancellation.check();
                store.add(PackedBatch.of(batch));
            }
        }
    }

    private static Iterator<InternalRow> rowsOf(BatchStore kept, StageInput input, List<DataType> types) {
        return Scala.concat(List.of(PackedInput.rowsOf(types, kept.iterator()), StageTask.unsafe(input.rest(), types))
                .iterator());
    }

    private static Iterator<Object> pass(StageTask task, StageWork work, BatchStore streamed, BatchStore table) {
        return StageTask.run(
                work,
                task.partition(),
                new StageTask.Inputs(
                        (device, timings) -> new PackedInput(work.inputTypes(), streamed.iterator()),
                        () -> new PackedInput(work.tables().get(0).types(), table.iterator())));
    }
}
