package dev.sparkwebgpu.bridge;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.DeviceBufferCache;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Lease;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import dev.sparkwebgpu.kernels.device.Timings;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.op.OutputCopy;
import dev.sparkwebgpu.kernels.wgpu.WgpuException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * A program's output that stays on the device for the next program. It moves to the host when that needs its values, or when
 * the device needs the room. A lost device loses it, so its maker must be able to compute the rows again.
 */
public final class HeldBatch implements AutoCloseable {
    private final GpuDevice device;
    private final List<ColumnType> types;
    private final int rows;
    private final List<ColumnLayout> columns;
    private final long bytes;
    private final BufferAllocator allocator;
    private final Timings timings;
    private final LongConsumer readBackBytes;
    // Another task's thread sets this if it evicts the batch.
    private final AtomicReference<@Nullable HostBatch> onHost = new AtomicReference<>();

    private HeldBatch(
            GpuDevice device,
            DeviceBatch output,
            List<ColumnType> types,
            BufferAllocator allocator,
            Timings timings,
            LongConsumer readBackBytes) {
        this.device = device;
        this.types = types;
        this.allocator = allocator;
        this.timings = timings;
        this.readBackBytes = readBackBytes;
        rows = output.rows();
        columns = List.copyOf(output.columns().subList(0, ColumnType.flatCount(types)));
        bytes = Sizes.roundUp(output.buffer().size(), Upload.ALIGNMENT);
    }

    /**
     * Holds an output's leading columns, if the device has memory to spare. Throws {@link FlaggedException} if it has flags.
     *
     * @param inputTypes the types that the columns get: see {@link OutputCopy}
     * @param readBackBytes is told on closing what has gone to the host
     */
    static Optional<HeldBatch> of(
            DeviceProgram.Execution execution,
            DeviceBatch output,
            List<ColumnType> types,
            List<ColumnType> inputTypes,
            BufferAllocator allocator,
            Timings timings,
            LongConsumer readBackBytes) {
        HeldBatch held = new HeldBatch(execution.device(), output, inputTypes, allocator, timings, readBackBytes);
        return execution.device().reserveSpare(held.bytes).flatMap(spare -> {
            try (Lease lease = spare) {
                OutputCopy.record(execution, output, types, inputTypes, lease.buffer(0));
                FlaggedException.await(execution.commands(), output.buffer());
                DeviceBufferCache.Irreplaceable rescue = held::rescue;
                return held.cache().keep(held, rescue, lease.buffer(0)) ? Optional.of(held) : Optional.empty();
            }
        });
    }

    private DeviceBufferCache cache() {
        return device.bufferCache();
    }

    public int rows() {
        return rows;
    }

    public long bytes() {
        return bytes;
    }

    /** How many values, lists and structs there are, at all depths. */
    public long valueCount() {
        return columns.stream().mapToLong(ColumnLayout::length).sum();
    }

    private void moveToHost() {
        if (onHost.get() == null) {
            cache().read(List.of(this), found -> found.values().forEach(this::download));
            cache().drop(this);
        }
        if (onHost.get() == null) {
            throw new DoesNotFitException("A batch was evicted from the device, and the host could not take it");
        }
    }

    /** Returns the rows in a batch that this owns, or throws {@link DeviceFailure} if they are lost. */
    public HostBatch onHost() {
        try {
            moveToHost();
        } catch (DoesNotFitException | NoDeviceException | WgpuException cause) {
            throw new DeviceFailure(cause);
        }
        return requireNonNull(onHost.get());
    }

    private void download(GpuBuffer buffer) {
        try (Timings.Section ignored = timings.start(Timings.Phase.KERNEL);
                Commands commands = device.commands();
                Downloader downloader = new Downloader(allocator)) {
            HostBatch batch = downloader.read(commands, new DeviceBatch(buffer, rows, columns), types);
            if (!onHost.compareAndSet(null, batch)) {
                batch.close();
            }
        }
    }

    private void rescue(GpuBuffer buffer) {
        try {
            download(buffer);
        } catch (RuntimeException failure) {
            // The failure is not the evicting task's. The owner finds the rows lost, and computes them again.
        }
    }

    private Batch.Load load() {
        if (cache().describe(this).isPresent()) {
            return new CachedLoad(cache(), this, rows, columns, bytes, bytes);
        }
        moveToHost();
        return requireNonNull(onHost.get()).load();
    }

    /** The rows as a program's input, which is valid until this is closed. */
    public Batch lent() {
        return new Lent(this);
    }

    private record Lent(HeldBatch owned) implements Batch {
        @Override
        public int rows() {
            return owned.rows();
        }

        @Override
        public Load load() {
            return owned.load();
        }

        @Override
        public List<Batch> halves(BufferAllocator memory) {
            try {
                return owned.onHost().halves(memory);
            } catch (DeviceFailure lost) {
                return List.of();
            }
        }

        @Override
        public boolean isHeld() {
            return true;
        }

        @Override
        public void moveToHost() {
            owned.moveToHost();
        }

        @Override
        public void close() {}
    }

    @Override
    public void close() {
        cache().drop(this);
        HostBatch batch = onHost.getAndSet(null);
        if (batch != null) {
            readBackBytes.accept(bytes);
            batch.close();
        }
    }
}
