package dev.sparkwebgpu.kernels.device;

import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.wgpu.Futures;
import dev.sparkwebgpu.kernels.wgpu.WgpuException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** The most recently used kernels, by source. Threads that ask for the same one share one compilation. */
final class PipelineCache implements AutoCloseable {
    private static final int CAPACITY = 1024;

    private final NativeDevice device;
    private final Map<KernelSource, CompletableFuture<Kernel>> kernels = new LinkedHashMap<>(16, 0.75f, true);
    private final AtomicLong compilations = new AtomicLong();

    PipelineCache(NativeDevice device) {
        this.device = device;
    }

    Kernel get(KernelSource source, Supplier<Kernel> compiler) {
        CompletableFuture<Kernel> kernel = lookUp(source, compiler);
        try (Timings.Section ignored = Timings.nested(Timings.Phase.COMPILE)) {
            return Futures.join(kernel);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void start(KernelSource source, Supplier<Kernel> compiler) {
        lookUp(source, compiler);
    }

    private synchronized CompletableFuture<Kernel> lookUp(KernelSource source, Supplier<Kernel> compiler) {
        kernels.computeIfPresent(source, (key, known) -> deservesAnotherTry(known) ? null : known);
        CompletableFuture<Kernel> kernel = kernels.computeIfAbsent(source, key -> {
            compilations.incrementAndGet();
            return Futures.inDriver(
                    "webgpu-compiler", compiler, device.deadline(), () -> new TooSlow(key.name(), device.deadline()));
        });
        if (kernels.size() > CAPACITY) {
            kernels.keySet().remove(kernels.keySet().iterator().next());
        }
        return kernel;
    }

    /** A failed compilation may be retried, since its cause can be temporary, such as a shortage of memory. */
    private static boolean deservesAnotherTry(CompletableFuture<Kernel> kernel) {
        return kernel.isCompletedExceptionally()
                && kernel.handle((none, failure) -> !(failure.getCause() instanceof TooSlow))
                        .join();
    }

    /**
     * A compilation that missed its deadline. This failure stays cached, so that later batches neither wait nor start
     * another compiler.
     */
    private static final class TooSlow extends WgpuException {
        private static final long serialVersionUID = 1L;

        TooSlow(String kernel, Duration deadline) {
            super("The kernel " + kernel + " was not compiled within " + deadline.toMillis() + " ms");
        }
    }

    synchronized List<Kernel> compiled() {
        return kernels.values().stream()
                .filter(kernel -> kernel.isDone() && !kernel.isCompletedExceptionally())
                .map(CompletableFuture::join)
                .toList();
    }

    long compilations() {
        return compilations.get();
    }

    @Override
    public synchronized void close() {
        kernels.clear();
    }
}
