package dev.sparkwebgpu.kernels.wgpu;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Waits for a future and throws its failure as itself, so that callers can tell failures apart by type. */
public final class Futures {
    private Futures() {}

    public static <T> T join(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException wrapper) {
            throw wrapper.getCause() instanceof RuntimeException cause ? cause : wrapper;
        }
    }
}
