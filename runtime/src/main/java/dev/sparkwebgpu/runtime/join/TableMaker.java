package dev.sparkwebgpu.runtime.join;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.join.JoinTable;
import dev.sparkwebgpu.bridge.spill.HeapHold;
import dev.sparkwebgpu.bridge.spill.SpillSpace;
import dev.sparkwebgpu.kernels.device.DeviceBufferCache;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.wgpu.Cancellation;
import dev.sparkwebgpu.runtime.column.PackedInput;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.column.StageInput;
import dev.sparkwebgpu.runtime.env.HostMemory;
import java.util.List;
import java.util.function.Function;

/**
 * The resources with which one task builds join tables.
 *
 * @param mostBytes the most bytes that all the tables joined with one batch may take together
 */
public record TableMaker(
        DeviceBufferCache bufferCache,
        Function<DeviceProgram, DeviceRunner> runnerOf,
        SpillSpace spills,
        long mostBytes) {
    /**
     * The limit for a device. Tables share a batch's buffer, and each of their columns needs a second buffer to stay
     * cached on the device.
     */
    public static long mostBytes(GpuDevice device) {
        return Math.min(DeviceProgram.largestBuffer(device) / 2, Long.highestOneBit(device.memoryBudget() / 16));
    }

    JoinTable shared(TableSource side, List<PackedBatch> rows) {
        return JoinTable.shared(
                SparkTypes.inputCarriers(side.types()), rows, side.index(), runnerOf, HostMemory.allocator());
    }

    /** Builds a table for this task alone. The caller releases the table. */
    JoinTable retained(TableSource side, List<PackedBatch> rows) {
        return JoinTable.retained(
                SparkTypes.inputCarriers(side.types()),
                rows,
                side.index(),
                runnerOf,
                HostMemory.allocator(),
                bufferCache);
    }

    /**
     * Reads the input into {@code rows}. Returns true if the input ended, or false if the rows became too many for a
     * table.
     */
    boolean read(StageInput input, List<PackedBatch> rows, HeapHold heap) {
        BatchSize size = new BatchSize(Integer.MAX_VALUE, Math.min(HostMemory.batchBytes(), mostBytes / 8));
        // Accept a small table even if the heap is refused. Otherwise the splitting would never end.
        for (long bytes = 0;
                bytes <= mostBytes
                        && (heap.resize(rows.stream()
                                        .mapToLong(PackedBatch::bytes)
                                        .sum())
                                || bytes <= mostBytes / 4); ) {
            Cancellation.check();
            List<PackedBatch> more = input instanceof PackedInput packed ? packed.take(size) : pack(input, size);
            if (more.isEmpty()) {
                return true;
            }
            rows.addAll(more);
            bytes += more.stream().mapToLong(JoinTable::deviceBytes).sum();
        }
        return false;
    }

    private static List<PackedBatch> pack(StageInput input, BatchSize size) {
        try (HostBatch batch = input.nextOnHost(size)) {
            return batch == null ? List.of() : List.of(PackedBatch.of(batch));
        }
    }

    /** Returns a maker for a table that one task owns, which must also fit in that task's share of the heap. */
    TableMaker withinItsHeap() {
        return new TableMaker(bufferCache, runnerOf, spills, Math.min(mostBytes, HostMemory.heapBytes()));
    }

    TableMaker without(long bytes) {
        return new TableMaker(bufferCache, runnerOf, spills, mostBytes - bytes);
    }

    DeviceFailure tooLarge(String what) {
        return new DeviceFailure(new DoesNotFitException(
                what + " takes more than the " + mostBytes + " bytes that this device, its budget and the heap allow"));
    }
}
