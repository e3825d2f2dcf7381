package dev.sparkwebgpu.functions.matrix;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.functions.table.TableInput;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.wgpu.WgpuException;
import dev.sparkwebgpu.runtime.env.Devices;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.env.Settings;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.StageMetrics;
import java.io.Serializable;
import java.util.List;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.complex.ListVector;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * All that an executor needs to turn its partition into shuffle blocks.
 *
 * @param settings null if the plugin is switched off
 */
record MapSide(CellType cell, int partitions, @Nullable Settings settings, StageMetrics metrics)
        implements Serializable {
    scala.collection.Iterator<Tuple2<Long, byte[]>> blocks(TableInput input) {
        if (!input.hasRows()) {
            return Scala.noItems();
        }
        GpuDevice device = device();
        long bytes = device == null ? Long.MAX_VALUE : DeviceProgram.largestBuffer(device);
        BatchSize size = new BatchSize(
                settings == null ? Integer.MAX_VALUE : settings.batchRows(), Math.min(HostMemory.batchBytes(), bytes));
        TileCutter cutter = new TileCutter(
                cell, partitions, new TileIndexer(input.partition()), planes -> transpose(device, planes));
        return input.flatMap(
                size,
                batch -> cutter.cut(
                                (BaseIntVector) batch.vectors().get(0),
                                (ListVector) batch.vectors().get(1),
                                batch.rows())
                        .iterator());
    }

    private @Nullable GpuDevice device() {
        if (settings != null) {
            try {
                return Devices.get(settings.deviceOptions());
            } catch (NoDeviceException cause) {
                Devices.fallBack(settings, cause);
            }
        }
        return null;
    }

    private void transpose(@Nullable GpuDevice device, List<Plane> planes) {
        if (device != null) {
            try {
                planes.forEach(plane -> GpuTransposer.transpose(device, plane));
                metrics.gpuBatches().add(1);
                return;
            } catch (DoesNotFitException | NoDeviceException | WgpuException cause) {
                Devices.fallBack(requireNonNull(settings), cause);
            }
        }
        planes.forEach(CpuTransposer::transpose);
        if (settings != null) {
            metrics.replayedBatches().add(1);
        }
    }
}
