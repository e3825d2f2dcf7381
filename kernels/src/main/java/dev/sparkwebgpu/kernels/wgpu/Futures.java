package dev.sparkwebgpu.kernels.wgpu;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Waits for a future and throws its failure as itself, so that callers can tell failures apart by type. */
public final class Futures {
    private Futures() {}

    /** Throws {@link CancellationException} if the thread is interrupted first, and stops at a {@link Cancellation}. */
    public static <T> T join(CompletableFuture<T> future) {
        try {
            while (true) {
                try {
                    return future.get(Cancellation.CHECK_MILLIS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException stillRunning) {
                    Cancellation.check();
                }
            }
        } catch (ExecutionException wrapper) {
            throw wrapper.getCause() instanceof RuntimeException cause
                    ? cause
                    : new CompletionException(wrapper.getCause());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted while waiting for the device");
        }
    }

    /**
     * Runs work that may never return from the driver on a thread of its own, whose stack has room for the recursion of
     * shader compilers: overflowing it there kills the process. Past the deadline the result fails with {@code late}.
     */
    @SuppressWarnings("FutureReturnValueIgnored")
    public static <T> CompletableFuture<T> inDriver(
            String name, Supplier<T> work, Duration deadline, Supplier<RuntimeException> late) {
        return CompletableFuture.supplyAsync(work, task -> {
                    Thread thread = new Thread(null, task, name, 256L << 20);
                    thread.setDaemon(true);
                    thread.start();
                })
                .orTimeout(deadline.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionallyCompose(failure ->
                        CompletableFuture.failedFuture(failure instanceof TimeoutException ? late.get() : failure));
    }
}
