package dev.sparkwebgpu.kernels.device;

import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.wgpu.Futures;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** The most recently used kernels, by source. Threads that ask for the same one share one compilation. */
final class PipelineCache implements AutoCloseable {
    private static final int CAPACITY = 1024;
    // The shader compilers recurse on the native stack, and overflowing it kills the process.
    private static final long COMPILER_STACK_BYTES = 256L << 20;

    private final NativeDevice device;
    private final Map<KernelSource, CompletableFuture<Kernel>> kernels = new LinkedHashMap<>(16, 0.75f, true);
    private final AtomicLong compilations = new AtomicLong();

    PipelineCache(NativeDevice device) {
        this.device = device;
    }

    Kernel get(KernelSource source, Supplier<String> wgsl) {
        CompletableFuture<Kernel> kernel = lookUp(source, wgsl);
        try (Timings.Section ignored = Timings.nested(Timings.Phase.COMPILE)) {
            return Futures.join(kernel);
        } catch (RuntimeException failure) {
            // The cause may pass, as a shortage of memory does.
            synchronized (this) {
                kernels.remove(source, kernel);
            }
            throw failure;
        }
    }

    private synchronized CompletableFuture<Kernel> lookUp(KernelSource source, Supplier<String> wgsl) {
        CompletableFuture<Kernel> kernel = kernels.computeIfAbsent(source, key -> {
            compilations.incrementAndGet();
            return CompletableFuture.supplyAsync(
                    () -> Kernel.compile(device, key.name(), wgsl.get()), PipelineCache::runOnLargeStack);
        });
        if (kernels.size() > CAPACITY) {
            kernels.keySet().remove(kernels.keySet().iterator().next());
        }
        return kernel;
    }

    private static void runOnLargeStack(Runnable compilation) {
        Thread thread = new Thread(null, compilation, "webgpu-compiler", COMPILER_STACK_BYTES);
        thread.setDaemon(true);
        thread.start();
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
