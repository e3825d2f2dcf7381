package dev.sparkwebgpu.functions.kernel;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.functions.table.TableInput;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import dev.sparkwebgpu.kernels.op.user.UserKernel;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.env.Devices;
import dev.sparkwebgpu.runtime.env.Settings;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.TaskEnd;
import dev.sparkwebgpu.runtime.task.StageMetrics;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;

/** All that an executor needs to run a user's kernel on its partition. */
record KernelWork(UserKernel kernel, List<DataType> outputTypes, Settings settings, StageMetrics metrics)
        implements Serializable {
    scala.collection.Iterator<InternalRow> rows(TableInput input) {
        if (!input.hasRows()) {
            return Scala.noItems();
        }
        KernelRunner runner =
                new KernelRunner(device(), kernel, () -> metrics.gpuBatches().add(1));
        TaskEnd.register(() -> runner.close());
        BatchSize size = runner.batchSize(settings.batchRows());
        return input.flatMap(size, batch -> {
            HostBatch written = runner.run(batch.vectors(), batch.rows());
            metrics.outputRows().add(batch.rows());
            return new BatchRows(inOutputOrder(batch, written), outputTypes);
        });
    }

    private GpuDevice device() {
        try {
            return Devices.get(settings.deviceOptions());
        } catch (NoDeviceException cause) {
            throw new IllegalStateException(
                    KernelTableFunction.NAME + " has no CPU form, and this executor has no WebGPU device: "
                            + cause.getMessage(),
                    cause);
        }
    }

    /**
     * Merges the copied and the written columns into the output's order. The result is a view, which owns no vectors.
     */
    private HostBatch inOutputOrder(TableInput.Batch input, HostBatch written) {
        List<Integer> writtenColumns =
                kernel.outputs().stream().map(UserKernel.Bound::column).toList();
        Iterator<FieldVector> copied =
                input.vectors().listIterator(kernel.inputs().size());
        List<FieldVector> vectors = new ArrayList<>();
        for (int column = 0; column < outputTypes.size(); column++) {
            int position = writtenColumns.indexOf(column);
            vectors.add(position < 0 ? copied.next() : written.vectors().get(position));
        }
        return new HostBatch(SparkTypes.carriers(outputTypes), vectors, input.rows());
    }
}
