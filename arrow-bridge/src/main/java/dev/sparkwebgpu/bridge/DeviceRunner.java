package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Lease;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import dev.sparkwebgpu.kernels.device.Timings;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.wgpu.WgpuException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;

/** Runs a program on batches. No device memory is held between calls, so a slow consumer blocks no other task. */
public final class DeviceRunner implements AutoCloseable {
    private static final String OPERATION = "A batch";

    private final GpuDevice device;
    private final DeviceProgram program;
    private final BufferAllocator allocator;
    private final Downloader downloader;
    private final Timings timings;
    private boolean keepsInput;
    private boolean outputWasLarge;
    private long uploadedBytes;
    private long readBackBytes;

    public DeviceRunner(GpuDevice device, DeviceProgram program, BufferAllocator allocator, Timings timings) {
        this.device = device;
        this.program = program;
        this.timings = timings;
        this.allocator = allocator;
        downloader = new Downloader(allocator);
        // Compiling then overlaps with reading the first batch, and with the stages beneath.
        device.compileAhead(program.kernels());
    }

    /** Says that each batch will be run again by another program. */
    DeviceRunner keepingItsInput() {
        keepsInput = true;
        return this;
    }

    /** Returns all of the output, which the caller closes, or throws {@link DeviceFailure}. */
    public List<HostBatch> runWhole(Batch input) {
        List<HostBatch> outputs = new ArrayList<>();
        try {
            runWhole(input, (execution, output, position, isLast) -> outputs.add(download(execution, output)));
        } catch (RuntimeException failure) {
            outputs.forEach(HostBatch::close);
            throw failure;
        }
        return outputs;
    }

    /** Returns what {@code reader} makes of each batch of output, which must need no closing, or throws {@link DeviceFailure}. */
    public <T> List<T> readWhole(Batch input, BiFunction<DeviceProgram.Execution, DeviceBatch, T> reader) {
        List<T> outputs = new ArrayList<>();
        runWhole(input, (execution, output, position, isLast) -> outputs.add(reader.apply(execution, output)));
        return outputs;
    }

    /** Takes output that is still on the device, as a {@link DeviceProgram.Receiver} does. */
    public interface OutputReader {
        void accept(DeviceProgram.Execution execution, DeviceBatch output, long position, boolean isLast);
    }

    /** Hands {@code reader} all of the output, or throws {@link DeviceFailure}. */
    public void runWhole(Batch input, OutputReader reader) {
        run(input, 0, Long.MAX_VALUE, reader);
    }

    /** Keeps an output's leading columns on the device, as {@link HeldBatch#of} does. The caller closes the result. */
    public Optional<HeldBatch> hold(
            DeviceProgram.Execution execution,
            DeviceBatch output,
            List<ColumnType> types,
            List<ColumnType> inputTypes) {
        return HeldBatch.of(execution, output, types, inputTypes, allocator, timings, bytes -> readBackBytes += bytes);
    }

    /** Returns a batch of output that the caller closes, or throws {@link FlaggedException}. */
    public HostBatch download(DeviceProgram.Execution execution, DeviceBatch output) {
        return download(execution, output, program.outputTypes());
    }

    /** The same, unless {@code admission} refuses the batch by throwing. */
    public HostBatch downloadIfAdmitted(
            DeviceProgram.Execution execution, DeviceBatch output, Consumer<HostBatch> admission) {
        HostBatch batch = download(execution, output);
        try {
            admission.accept(batch);
        } catch (RuntimeException refusal) {
            batch.close();
            throw refusal;
        }
        return batch;
    }

    /** Downloads the leading columns of any batch. */
    public HostBatch download(DeviceProgram.Execution execution, DeviceBatch output, List<ColumnType> types) {
        return downloader.read(execution.commands(), output, types);
    }

    /**
     * Hands {@code reader} the output after a position until there is no more or {@code mostBytes} are passed, or throws
     * {@link DeviceFailure}.
     *
     * @return whether there is no more
     */
    boolean run(Batch input, long position, long mostBytes, OutputReader reader) {
        AtomicLong bytes = new AtomicLong();
        outputWasLarge = false;
        return run(input, position, (execution, load) -> (output, end, isLast) -> {
            long readBefore = execution.commands().bytesRead();
            reader.accept(execution, output, end, isLast);
            readBackBytes += execution.commands().bytesRead() - readBefore;
            outputWasLarge = bytes.addAndGet(output.buffer().size()) >= load.rowBytes() / 2;
            return bytes.get() < mostBytes;
        });
    }

    /** For a program that reads its own results. Returns the bytes that it has read back. */
    public long runWithoutOutput(Batch input) {
        List<Commands> used = new ArrayList<>();
        run(input, 0, (execution, load) -> {
            used.add(execution.commands());
            return (output, end, isLast) -> true;
        });
        return used.stream().mapToLong(Commands::bytesRead).sum();
    }

    /** For a program that gives one column in one batch, with its flags checked: leaves that for a {@link ResidentBatch}. */
    public void runToResident(Batch input, Object key) {
        run(input, 0, (execution, load) -> (output, end, isLast) -> {
            execution.commands().submit();
            ResidentBatch.keep(device.bufferCache(), key, output.columns(), output.buffer());
            return true;
        });
    }

    private boolean run(
            Batch input,
            long position,
            BiFunction<DeviceProgram.Execution, Batch.Load, DeviceProgram.Receiver> receiver) {
        while (true) {
            try (Timings.Section ignored = timings.start(Timings.Phase.KERNEL)) {
                device.requireUsable();
                return run(input.load(), input.rows(), position, receiver);
            } catch (StaleLoadException stale) {
                // Each resident part of a batch throws this at most once.
            } catch (FlaggedException | DoesNotFitException | NoDeviceException | WgpuException cause) {
                throw new DeviceFailure(cause);
            }
        }
    }

    private boolean run(
            Batch.Load load,
            int rows,
            long position,
            BiFunction<DeviceProgram.Execution, Batch.Load, DeviceProgram.Receiver> receiver) {
        long largest = DeviceProgram.largestBuffer(device);
        if (load.bytes() > largest) {
            throw new DoesNotFitException(
                    OPERATION, "the largest buffer for this device and budget", load.bytes(), largest);
        }
        List<Long> workspace = program.workspace(device, load.rowBytes(), rows);
        long[] sizes = Stream.of(workspace, List.of(load.bytes()), load.workspace())
                .flatMap(List::stream)
                .mapToLong(Long::longValue)
                .toArray();
        try (Lease lease = device.reserve(OPERATION, sizes);
                Commands commands = device.commands()) {
            List<GpuBuffer> buffers =
                    IntStream.range(0, sizes.length).mapToObj(lease::buffer).toList();
            var execution = new DeviceProgram.Execution(device, commands, buffers.subList(0, workspace.size()));
            GpuBuffer target = buffers.get(workspace.size());
            DeviceBatch batch = load.write(execution.with(buffers.subList(workspace.size() + 1, sizes.length)), target);
            uploadedBytes += load.uploadedBytes();
            try {
                boolean ended = program.run(execution, batch, position, receiver.apply(execution, load));
                if (keepsInput) {
                    load.keepForAnotherRun(commands, target);
                }
                return ended;
            } catch (FlaggedException flagged) {
                if (flagged.requests() != 0) {
                    load.keepForAnotherRun(commands, target);
                }
                throw flagged;
            }
        }
    }

    /** The bytes of input that have gone over the bus. */
    public long uploadedBytes() {
        return uploadedBytes;
    }

    public long readBackBytes() {
        return readBackBytes;
    }

    /** Whether the last run read back at least half as much as it was given. */
    boolean outputWasLarge() {
        return outputWasLarge;
    }

    @Override
    public void close() {
        downloader.close();
    }
}
