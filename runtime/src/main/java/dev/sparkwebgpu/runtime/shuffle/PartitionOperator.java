package dev.sparkwebgpu.runtime.shuffle;

import dev.sparkwebgpu.bridge.BatchPartitioner;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.PartsDownload;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.cells.SlicedProgram;
import dev.sparkwebgpu.kernels.op.pack.TextCoder;
import dev.sparkwebgpu.kernels.op.sort.SortPlan;
import dev.sparkwebgpu.kernels.op.sort.SortProgram;
import dev.sparkwebgpu.kernels.op.window.GroupLimit;
import dev.sparkwebgpu.kernels.op.window.GroupLimitProgram;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.column.ClosingBatchIterator;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.column.WideRow;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.BatchOperator;
import dev.sparkwebgpu.runtime.task.Operator;
import dev.sparkwebgpu.runtime.task.Output;
import dev.sparkwebgpu.runtime.task.ShuffleBlock;
import dev.sparkwebgpu.runtime.task.StageTask;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import org.apache.spark.Partitioner;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedProjection;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Runs a stage that feeds a shuffle, and gives {@link ShuffleBlock}s. The device orders each batch by partition, and also
 * packs a large batch. Rows that Spark computed are ordered on the host.
 */
public final class PartitionOperator implements Operator {
    /**
     * A stage that ends by ordering its batches for a shuffle. It can run once the exchange above it has chosen the partitions, which for ranges takes a sample of the keys.
     *
     * @param beneath Spark's operators up to that ordering
     * @param keys the keys of the order, bound to the stage's output
     */
    public record Ordering(SortPlan plan, @Nullable GroupLimit groups, Replayer beneath, List<Expression> keys)
            implements Operator.Factory {
        /** Returns the stage for these partitions. {@code ranges} is null if the first key is the number of a row's partition. */
        public Operator.Factory into(int partitions, @Nullable Partitioner ranges) {
            return new Factory(plan, groups, beneath, keys, partitions, ranges);
        }

        @Override
        public Operator open(StageTask task) {
            throw new IllegalStateException("A stage that feeds a shuffle was run without one");
        }
    }

    private record Factory(
            SortPlan plan,
            @Nullable GroupLimit groups,
            Replayer beneath,
            List<Expression> keys,
            int partitions,
            @Nullable Partitioner ranges)
            implements Operator.Factory {
        private SlicedProgram program() {
            if (groups != null) {
                return new GroupLimitProgram(plan, groups, OptionalInt.of(partitions));
            }
            return ranges == null ? SortProgram.byPart(plan.rows(), partitions) : new SortProgram(plan);
        }

        @Override
        public Operator open(StageTask task) {
            return new PartitionOperator(this, task);
        }
    }

    private final Factory stage;
    private final List<DataType> types;
    private final InterpretedProjection keysOfRow;
    // Gives blocks where the device has packed a batch, and otherwise ordered batches or Spark's rows.
    private final Operator input;

    private PartitionOperator(Factory stage, StageTask task) {
        this.stage = stage;
        types = task.work().outputTypes();
        keysOfRow = new InterpretedProjection(Scala.seq(Chains.rebuilt(stage.keys())));
        DeviceProgram program = stage.program();
        input = task.open(List.of(program)).isPresent()
                ? onDevice(task, program)
                : Operator.ofRows(task.replayRest(stage.beneath()));
    }

    private Operator onDevice(StageTask task, DeviceProgram program) {
        BatchSize size = task.batchSize(2);
        DeviceRunner runner = task.inputRunner(program);
        List<ColumnType> columns = program.outputTypes().subList(0, types.size());
        TextCoder coder = new TextCoder();
        return new BatchOperator(task, runner, stage.beneath(), number -> size, false, (execution, output, slice) -> {
            List<ShuffleBlock> blocks = new ArrayList<>();
            return stage.ranges() == null
                            && PartsDownload.tryRead(
                                    execution,
                                    output,
                                    columns,
                                    stage.partitions(),
                                    coder,
                                    (rows, partition) -> blocks.add(new ShuffleBlock.Packed(partition, rows)))
                    ? new Output.Blocks(blocks.iterator())
                    : new Output.Columns(runner.download(execution, output));
        });
    }

    @Override
    public @Nullable Output next() {
        Output output = input.next();
        if (output instanceof Output.Columns ordered) {
            HostBatch batch = ordered.batch();
            return new Output.Blocks(
                    WideRow.isIn(batch) ? blocksOf(new BatchRows(batch, types)) : blocksOf(batch, true));
        }
        return output instanceof Output.Rows replayed ? new Output.Blocks(blocksOf(replayed.rows())) : output;
    }

    private Iterator<ShuffleBlock> blocksOf(Iterator<InternalRow> rows) {
        Gatherer gatherer = Gatherer.ofRows(types, rows);
        BatchSize size = new BatchSize(Integer.MAX_VALUE, HostMemory.batchBytes());
        return Scala.concat(new ClosingBatchIterator<Iterator<ShuffleBlock>>(
                gatherer,
                () -> gatherer.nextOnHost(size),
                batch -> blocksOf(batch, false),
                row -> List.<ShuffleBlock>of(new ShuffleBlock.Wide(partitionOf(row), row))
                        .iterator()));
    }

    private Iterator<ShuffleBlock> blocksOf(HostBatch batch, boolean isOrdered) {
        HostBatch output = batch.firstColumns(types.size());
        List<ShuffleBlock> blocks = new ArrayList<>();
        ObjIntConsumer<PackedBatch> add = (rows, partition) -> blocks.add(new ShuffleBlock.Packed(partition, rows));
        if (isOrdered) {
            BatchPartitioner.sorted(
                    output, stage.ranges() == null ? BatchPartitioner.lastColumn(batch) : partitionsOf(batch), add);
        } else {
            BatchPartitioner.unsorted(output, stage.partitions(), partitionsOf(batch), add);
        }
        return blocks.iterator();
    }

    private IntUnaryOperator partitionsOf(HostBatch batch) {
        BatchRows rows = new BatchRows(batch, types);
        return row -> partitionOf(rows.at(row));
    }

    private int partitionOf(InternalRow row) {
        InternalRow key = keysOfRow.apply(row);
        Partitioner ranges = stage.ranges();
        return ranges == null ? key.getInt(0) : ranges.getPartition(key);
    }

    @Override
    public void close() {
        input.close();
    }
}
