package dev.sparkwebgpu.runtime.shuffle;

import dev.sparkwebgpu.bridge.BatchPartitioner;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.PartsDownload;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.cells.SlicedProgram;
import dev.sparkwebgpu.kernels.op.sort.SortPlan;
import dev.sparkwebgpu.kernels.op.sort.SortProgram;
import dev.sparkwebgpu.kernels.op.window.GroupLimit;
import dev.sparkwebgpu.kernels.op.window.GroupLimitProgram;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.column.ClosingBatchIterator;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.column.WideRow;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.node.SortRowsExec;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.ShuffleBlock;
import dev.sparkwebgpu.runtime.task.StageTask;
import dev.sparkwebgpu.runtime.task.StageWork;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import org.apache.spark.Partitioner;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedProjection;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * A stage that feeds a shuffle. It gives {@link ShuffleBlock}s. The device orders each batch by partition, and packs a large one
 * too. Rows that Spark computed are ordered on the host.
 *
 * @param keys those of the order, over the stage's output
 * @param ranges null if the first key is the number of a row's partition
 */
public record PartitionOperator(
        SortPlan plan,
        @Nullable GroupLimit groups,
        Replayer beneath,
        List<Expression> keys,
        int partitions,
        @Nullable Partitioner ranges)
        implements StageWork.Computation {
    public static PartitionOperator of(FusedOperators operators, int partitions, @Nullable Partitioner ranges) {
        SortRowsExec sort = (SortRowsExec) operators.top();
        SparkPlan rows = Chains.below(sort);
        List<Expression> keys = Scala.list(sort.order()).stream()
                .map(key -> Chains.bound(key.child(), rows))
                .toList();
        return new PartitionOperator(
                SortRowsExec.translate(operators.bottomUp(), true),
                sort.groups().orElse(null),
                Replayer.of(rows),
                keys,
                partitions,
                ranges);
    }

    private SlicedProgram program() {
        if (groups != null) {
            return new GroupLimitProgram(plan, groups, OptionalInt.of(partitions));
        }
        return ranges == null ? SortProgram.byPart(plan.rows(), partitions) : new SortProgram(plan);
    }

    @Override
    public Iterator<Object> run(StageTask task) {
        DeviceProgram program = program();
        Optional<GpuDevice> device = task.open(List.of(program));
        Cutter cutter = new Cutter(task);
        if (device.isEmpty()) {
            return cutter.ofRows(task.replayRest(beneath));
        }
        BatchSize size = task.batchSize(device.get(), 2);
        List<ColumnType> types =
                program.outputTypes().subList(0, task.work().outputTypes().size());
        boolean deviceCanPack = ranges == null && PartsDownload.supported(types);
        return task.loop(device.get(), program, beneath, new StageTask.Sink() {
            @Override
            public BatchSize size(int number) {
                return size;
            }

            @Override
            public Optional<Iterable<Object>> read(DeviceProgram.Execution execution, DeviceBatch batch) {
                return deviceCanPack
                        ? cutter.cutOnDevice(execution, new PartsDownload(batch, types, partitions))
                        : Optional.empty();
            }

            @Override
            public Iterator<Object> ofBatch(HostBatch batch) {
                return WideRow.isIn(batch)
                        ? ofRows(new BatchRows(batch, task.work().outputTypes()))
                        : cutter.cut(batch, true);
            }

            @Override
            public Iterator<Object> ofRows(Iterator<InternalRow> rows) {
                return cutter.ofRows(rows);
            }
        });
    }

    private final class Cutter {
        private final StageTask task;
        private final InterpretedProjection keysOfRow = new InterpretedProjection(Scala.seq(keys));

        Cutter(StageTask task) {
            this.task = task;
        }

        Iterator<Object> ofRows(Iterator<InternalRow> rows) {
            Gatherer gatherer = Gatherer.ofRows(task.work().outputTypes(), rows);
            BatchSize size = new BatchSize(Integer.MAX_VALUE, HostMemory.batchBytes());
            return Scala.concat(new ClosingBatchIterator<Iterator<Object>>(
                    gatherer, () -> gatherer.next(size), batch -> cut(batch, false), row -> {
                        task.countOutput(1);
                        return List.<Object>of(new ShuffleBlock.Wide(partitionOf(row), row))
                                .iterator();
                    }));
        }

        Optional<Iterable<Object>> cutOnDevice(DeviceProgram.Execution execution, PartsDownload download) {
            GpuBuffer scratch = SlicedProgram.spareBuffer(execution);
            if (!download.paysAndFits(scratch)) {
                return Optional.empty();
            }
            List<Object> parcels = new ArrayList<>();
            download.read(
                    execution.device(),
                    execution.commands(),
                    scratch,
                    (rows, partition) -> parcels.add(new ShuffleBlock.Packed(partition, rows)));
            return Optional.of(() -> {
                task.countOutput(download.rows());
                return parcels.iterator();
            });
        }

        Iterator<Object> cut(HostBatch batch, boolean sorted) {
            task.countOutput(batch.rows());
            HostBatch output = batch.firstColumns(task.work().outputTypes().size());
            List<Object> parcels = new ArrayList<>();
            ObjIntConsumer<PackedBatch> add =
                    (rows, partition) -> parcels.add(new ShuffleBlock.Packed(partition, rows));
            if (sorted) {
                BatchPartitioner.sorted(
                        output, ranges == null ? BatchPartitioner.lastColumn(batch) : partitionOfRow(batch), add);
            } else {
                BatchPartitioner.unsorted(output, partitions, partitionOfRow(batch), add);
            }
            return parcels.iterator();
        }

        private IntUnaryOperator partitionOfRow(HostBatch batch) {
            BatchRows rows = new BatchRows(batch, task.work().outputTypes());
            return row -> partitionOf(rows.at(row));
        }

        private int partitionOf(InternalRow row) {
            InternalRow key = keysOfRow.apply(row);
            return ranges == null ? key.getInt(0) : ranges.getPartition(key);
        }
    }
}
