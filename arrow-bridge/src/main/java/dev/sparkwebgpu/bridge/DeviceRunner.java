package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Lease;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;

/** Runs a program on host batches. No device memory is held between calls, so a slow consumer blocks no other task. */
public final class DeviceRunner implements AutoCloseable {
    private static final String OPERATION = "A batch";

    private final GpuDevice device;
    private final DeviceProgram program;
    private final Downloader downloader;
    private boolean outputWasLarge;

    public DeviceRunner(GpuDevice device, DeviceProgram program, BufferAllocator allocator) {
        this.device = device;
        this.program = program;
        downloader = new Downloader(allocator);
    }

    /**
     * Hands {@code sink} the output after its first {@code skippedRows}, until there is no more or {@code mostBytes}
     * are passed. The sink owns what it gets, also if this then throws.
     *
     * @return whether there is no more
     */
    public boolean run(HostBatch input, long skippedRows, long mostBytes, Consumer<HostBatch> sink) {
        device.requireUsable();
        Upload upload = new Upload(input);
        long largest = DeviceProgram.largestBuffer(device);
        if (upload.bytes() > largest) {
            throw new DoesNotFitException(
                    OPERATION, "the largest buffer for this device and budget", upload.bytes(), largest);
        }
        List<Long> workspace = program.workspace(device, upload.bytes(), input.rows());
        long[] sizes = LongStream.concat(workspace.stream().mapToLong(Long::longValue), LongStream.of(upload.bytes()))
                .toArray();
        try (Lease lease = device.reserve(OPERATION, sizes);
                Commands commands = device.commands()) {
            DeviceBatch batch = upload.write(commands, lease.buffer(workspace.size()));
            List<GpuBuffer> buffers =
                    IntStream.range(0, workspace.size()).mapToObj(lease::buffer).toList();
            AtomicLong bytes = new AtomicLong();
            outputWasLarge = false;
            return program.run(new DeviceProgram.Execution(device, commands, buffers), batch, skippedRows, output -> {
                sink.accept(downloader.read(commands, output, program.outputTypes()));
                outputWasLarge = bytes.addAndGet(output.buffer().size()) >= upload.bytes() / 2;
                return bytes.get() < mostBytes;
            });
        }
    }

    /** Whether the last run read back at least half as much as it sent. */
    boolean outputWasLarge() {
        return outputWasLarge;
    }

    @Override
    public void close() {
        downloader.close();
    }
}
