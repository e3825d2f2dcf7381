package dev.sparkwebgpu.kernels.device;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import dev.sparkwebgpu.kernels.wgpu.Cancellation;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One thread's work for the device, run in the order of the calls. Host memory given to {@code write} may be reused at
 * once. Memory given to {@code read} is filled when {@link #await} returns. Closing drops what was not submitted.
 *
 * <p>After a device failure, every submission throws that failure again, because a step may be half recorded.
 */
public final class Commands implements AutoCloseable {
    // A long transfer is submitted in parts, so that the copy over the bus overlaps the copy into staging.
    private static final long UPLOAD_BYTES_PER_SUBMIT = 16 << 20;
    private static final long DOWNLOAD_BYTES_PER_WAIT = 32 << 20;

    // An H100's copy commands move about 150 GB/s, which is far less than its kernels read and write.
    private static final long FEWEST_BYTES_FOR_KERNEL = 1 << 20;
    private static final int WORDS_PER_COPIER = 4;
    public static final KernelSource COPY_WORDS = WgslLibrary.kernel("copy_words");

    /** Host bytes, and the offset in a buffer where they belong. */
    public record Span(long offset, ByteBuffer bytes) {}

    private final NativeDevice device;
    private final QueueProfile profile;
    private final TransferBuffers pool;
    private final Supplier<Kernel> copier;
    private final Imitation imitation;
    private final List<Command> recorded = new ArrayList<>();
    private final Map<TransferBuffer, List<Span>> downloads = new LinkedHashMap<>();
    private final Set<TransferBuffer> held = new LinkedHashSet<>();
    private @Nullable ParameterBlock parameters;
    private long stagedBytes;
    private @Nullable TransferBuffer downloadStaging;
    private int downloadOffset;
    private long downloadBytes;
    private long bytesRead;
    private @Nullable RuntimeException failure;

    private record ParameterBlock(TransferBuffer buffer, ByteBuffer contents) {}

    Commands(
            NativeDevice device,
            TransferBuffers pool,
            QueueProfile profile,
            Supplier<Kernel> copier,
            Imitation imitation) {
        this.imitation = imitation;
        this.copier = copier;
        this.profile = profile;
        this.device = device;
        this.pool = pool;
    }

    public void write(GpuBuffer target, ByteBuffer bytes) {
        write(target.slice(0, Sizes.roundUp(bytes.remaining(), Integer.BYTES)), List.of(new Span(0, bytes)));
    }

    /** Writes all of {@code target}. Bytes that no span covers get arbitrary values. */
    public void write(GpuBuffer target, List<Span> spans) {
        for (long from = 0; from < target.size(); from += pool.chunkBytes()) {
            int bytes = (int) Math.min(pool.chunkBytes(), target.size() - from);
            List<Span> parts = within(spans, from, bytes, 0);
            TransferBuffer staging = stage(
                    bytes,
                    memory -> parts.forEach(part -> memory.put(
                            (int) part.offset(), part.bytes(), 0, part.bytes().limit())));
            recorded.add(new Command.Upload(staging, target::handle, target.offset() + from, bytes));
            stagedBytes += bytes;
            if (stagedBytes >= UPLOAD_BYTES_PER_SUBMIT) {
                submit();
            }
        }
    }

    /**
     * Clips spans to one chunk of a buffer. The new offsets are in the staging buffer, where the chunk starts at
     * {@code place}.
     */
    private static List<Span> within(List<Span> spans, long chunkStart, int chunkBytes, int place) {
        List<Span> parts = new ArrayList<>();
        for (Span span : spans) {
            long from = Math.max(span.offset(), chunkStart);
            long to = Math.min(span.offset() + span.bytes().remaining(), chunkStart + chunkBytes);
            if (from < to) {
                int position = span.bytes().position() + (int) (from - span.offset());
                parts.add(new Span(place + from - chunkStart, span.bytes().slice(position, (int) (to - from))));
            }
        }
        return parts;
    }

    /** Fills the remaining bytes of {@code destination} from the start of {@code source}. */
    public void read(GpuBuffer source, ByteBuffer destination) {
        read(source.slice(0, Sizes.roundUp(destination.remaining(), Integer.BYTES)), List.of(new Span(0, destination)));
    }

    /** Reads all of {@code source}, and fills each span from its offset. */
    public void read(GpuBuffer source, List<Span> spans) {
        for (long from = 0; from < source.size(); from += pool.chunkBytes()) {
            int bytes = (int) Math.min(pool.chunkBytes(), source.size() - from);
            if (downloadStaging == null || downloadOffset + bytes > downloadStaging.size()) {
                downloadStaging = take(TransferBuffer.Role.DOWNLOAD, bytes);
                downloadOffset = 0;
            }
            recorded.add(new Command.Download(source.slice(from, bytes), downloadStaging, downloadOffset));
            downloads
                    .computeIfAbsent(downloadStaging, key -> new ArrayList<>())
                    .addAll(within(spans, from, bytes, downloadOffset));
            downloadOffset += bytes;
            downloadBytes += bytes;
            bytesRead += bytes;
            if (downloadBytes >= DOWNLOAD_BYTES_PER_WAIT) {
                await();
            }
        }
    }

    /** The bytes that all reads so far bring over the bus. */
    public long bytesRead() {
        return bytesRead;
    }

    /** Reads one word. The result may be asked for once {@link #await} has returned. */
    public IntSupplier readWord(GpuBuffer source, long wordIndex) {
        ByteBuffer word = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        read(source.slice(wordIndex * Integer.BYTES, Integer.BYTES), word);
        return () -> word.getInt(0);
    }

    public void copy(GpuBuffer source, GpuBuffer target) {
        GpuBuffer filled = target.slice(0, source.size());
        long words = source.size() / Integer.BYTES;
        long invocations = Sizes.ceilDiv(words, WORDS_PER_COPIER);
        if (source.size() >= FEWEST_BYTES_FOR_KERNEL
                && invocations <= Grid.mostInvocations(device.limits())
                && source.size() + DeviceLimits.BINDING_ALIGNMENT
                        <= device.limits().storageBytes()) {
            GpuBuffer from = source.bindable();
            GpuBuffer to = filled.bindable();
            int[] places = {
                (int) (from.size() / Integer.BYTES - words),
                (int) (to.size() / Integer.BYTES - words),
                (int) words,
                (int) invocations
            };
            dispatch(copier.get(), invocations, places, from, to);
        } else if (words > 0) {
            recorded.add(new Command.Copy(source, filled));
        }
    }

    public void clear(GpuBuffer target) {
        // Clearing no bytes aborts the process.
        if (target.size() > 0) {
            recorded.add(new Command.Clear(target));
        }
    }

    /**
     * Runs a kernel on at least this many invocations. The kernel must ignore the extra ones that round up the grid.
     */
    public void dispatch(Kernel kernel, long invocations, int[] words, GpuBuffer... storage) {
        if (invocations > 0) {
            long workgroups = Sizes.ceilDiv(invocations, kernel.workgroupSize().invocations());
            dispatch(kernel, Grid.fold(kernel.name(), workgroups, device.limits()), words, storage);
        }
    }

    /** Runs a kernel with {@code words} as its uniform, and {@code storage} as its other bindings in their order. */
    public void dispatch(Kernel kernel, Grid grid, int[] words, GpuBuffer... storage) {
        int bytes = (int) Sizes.roundUp(Math.max(words.length, 1) * (long) Integer.BYTES, 16);
        kernel.checkDispatch(device.limits(), grid, bytes, List.of(storage));
        int padded = (int) Sizes.roundUp(bytes, DeviceLimits.BINDING_ALIGNMENT);
        if (parameters != null && parameters.contents().remaining() < padded) {
            submit();
        }
        if (parameters == null) {
            TransferBuffer buffer = take(TransferBuffer.Role.PARAMETERS, padded);
            parameters = new ParameterBlock(
                    buffer, ByteBuffer.allocate(buffer.size()).order(ByteOrder.LITTLE_ENDIAN));
        }
        int offset = parameters.contents().position();
        parameters.contents().asIntBuffer().put(words);
        parameters.contents().position(offset + padded);
        kernel.countDispatch();
        recorded.add(new Command.Dispatch(kernel, grid, parameters.buffer(), offset, bytes, List.of(storage)));
    }

    /** Submits what was recorded, and waits until all reads have arrived. */
    public void await() {
        submit();
        guarded(() -> {
            downloads.keySet().forEach(TransferBuffer::startMapping);
            downloads.forEach((staging, parts) -> {
                staging.access(memory -> copyOut(memory, parts));
                giveBack(staging);
            });
        });
        downloads.clear();
        downloadStaging = null;
        downloadBytes = 0;
    }

    private static void copyOut(ByteBuffer staging, List<Span> parts) {
        try (Timings.Section ignored = Timings.nested(Timings.Phase.READ_BACK)) {
            parts.forEach(part -> part.bytes()
                    .put(0, staging, (int) part.offset(), part.bytes().limit()));
        }
    }

    /** Submits what was recorded. A cancelled task stops here, since one batch can take any number of submissions. */
    public void submit() {
        Cancellation.check();
        guarded(this::submitRecorded);
    }

    private void submitRecorded() {
        if (parameters != null) {
            ByteBuffer contents = parameters.contents().flip();
            TransferBuffer staging = stage(contents.limit(), memory -> memory.put(contents));
            recorded.add(0, new Command.Upload(staging, parameters.buffer()::unmappedHandle, 0, contents.limit()));
            parameters = null;
        }
        if (recorded.isEmpty()) {
            return;
        }
        profile.submit(recorded);
        recorded.clear();
        stagedBytes = 0;
        for (TransferBuffer buffer : List.copyOf(held)) {
            if (buffer.role() == TransferBuffer.Role.UPLOAD) {
                buffer.startMapping();
            }
            if (buffer.role() != TransferBuffer.Role.DOWNLOAD) {
                giveBack(buffer);
            }
        }
    }

    private TransferBuffer stage(int bytes, Consumer<ByteBuffer> filler) {
        try (Timings.Section ignored = Timings.nested(Timings.Phase.UPLOAD)) {
            TransferBuffer staging = take(TransferBuffer.Role.UPLOAD, bytes);
            guarded(() -> staging.access(memory -> {
                if (imitation == Imitation.DIRTY_MEMORY) {
                    Junk.fill(memory, bytes);
                }
                filler.accept(memory);
            }));
            return staging;
        }
    }

    private TransferBuffer take(TransferBuffer.Role role, int bytes) {
        TransferBuffer buffer = guarded(() -> pool.take(role, bytes));
        held.add(buffer);
        return buffer;
    }

    private void guarded(Runnable step) {
        guarded(() -> {
            step.run();
            return this;
        });
    }

    private <T> T guarded(Supplier<T> step) {
        if (failure != null) {
            throw failure;
        }
        try {
            return step.get();
        } catch (RuntimeException thrown) {
            failure = thrown;
            throw thrown;
        }
    }

    private void giveBack(TransferBuffer buffer) {
        held.remove(buffer);
        pool.giveBack(buffer);
    }

    @Override
    public void close() {
        held.forEach(pool::discard);
        held.clear();
        recorded.clear();
        downloads.clear();
        parameters = null;
        downloadStaging = null;
    }
}
