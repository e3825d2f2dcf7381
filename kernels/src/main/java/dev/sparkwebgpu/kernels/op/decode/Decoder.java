package dev.sparkwebgpu.kernels.op.decode;

import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.DeviceLimits;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Sends an {@link EncodedBatch} to the device and decodes it. The kernels are the same for every file and type. They
 * raise {@link Flag#BAD_VALUE} in the batch's header for what the host did not check, such as a dictionary index.
 */
public final class Decoder implements AutoCloseable {
    /** The pages that the host has not opened, each kind with the word address of its directory. */
    record Pages(
            SnappyPages compressed,
            int compressedDirectory,
            SizedValues sized,
            int sizedDirectory,
            PackedPages packed,
            int packedDirectory) {}

    private final int rows;
    private final List<LeafDecoder.Placed> columns;
    private final int tables;
    private final PlacedBytes encoded;
    private final Pages pages;
    private final long deviceBytes;

    Decoder(
            int rows,
            List<LeafDecoder.Placed> columns,
            int tables,
            PlacedBytes encoded,
            Pages pages,
            long deviceBytes) {
        this.pages = pages;
        this.rows = rows;
        this.columns = columns;
        this.tables = tables;
        this.encoded = encoded;
        this.deviceBytes = deviceBytes;
    }

    public static List<KernelSource> commonKernels(DeviceLimits limits) {
        return List.of(SnappyPages.kernel(limits), SizedValues.KERNEL, LeafDecoder.VALUES, LeafDecoder.LEVELS);
    }

    public int rows() {
        return rows;
    }

    public long encodedBytes() {
        return encoded.size();
    }

    public long deviceBytes() {
        return deviceBytes;
    }

    /** The sizes of the other buffers that {@link #decode} needs. */
    public List<Long> workspace() {
        return pages.compressed().count() == 0
                ? List.of()
                : List.of(pages.compressed().workspaceBytes());
    }

    public DeviceBatch decode(DeviceProgram.Execution execution, GpuBuffer target) {
        GpuDevice device = execution.device();
        Commands commands = execution.commands();
        Arena arena = new Arena("Decoding pages", target);
        arena.allocate(encoded.size() / Integer.BYTES);
        encoded.write(commands, target);
        SnappyPages compressed = pages.compressed();
        if (compressed.count() > 0) {
            compressed.decompress(
                    device,
                    commands,
                    target,
                    execution.workspace().get(0),
                    pages.compressedDirectory(),
                    arena.allocate(compressed.bytes() / Integer.BYTES));
        }
        if (pages.sized().count() > 0) {
            arena.allocate(pages.sized().words());
            pages.sized().findStarts(device, commands, target, pages.sizedDirectory(), tables);
        }

        if (pages.packed().count() > 0) {
            arena.allocate(pages.packed().bytes() / Integer.BYTES);
            pages.packed().expand(device, commands, target, pages.packedDirectory(), tables);
        }
        List<ColumnLayout> layouts = new ArrayList<>();
        Map<Integer, ColumnLayout> ofColumn = new TreeMap<>();
        for (LeafDecoder.Placed leaf : columns) {
            new LeafDecoder(device, commands, arena, leaf).decode(tables, ofColumn);
            if (leaf.encoded().leaf().shared() == 0) {
                layouts.addAll(ofColumn.values());
                ofColumn.clear();
            }
        }
        return new DeviceBatch(arena.since(0), rows, layouts);
    }

    @Override
    public void close() {
        encoded.close();
    }
}
