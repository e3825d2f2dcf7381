package dev.sparkwebgpu.kernels.wgpu;

import java.util.function.Supplier;

/**
 * Lets long work and waits notice that their task was cancelled. Spark interrupts a task's thread only if the job asks
 * for that, so the work must poll.
 */
public final class Cancellation {
    /** How long a wait may go without a {@link #check}. */
    public static final long CHECK_MILLIS = 50;

    private static final ThreadLocal<Runnable> CHECK = ThreadLocal.withInitial(() -> () -> {});

    private Cancellation() {}

    /** Makes this thread work for a task. {@code check} throws once that task is cancelled. */
    public static void watch(Runnable check) {
        CHECK.set(check);
    }

    public static void stopWatching() {
        CHECK.remove();
    }

    /** Throws if this thread's task was cancelled. */
    public static void check() {
        CHECK.get().run();
    }

    /** Wraps work that another thread will do for this thread's task. */
    public static <T> Supplier<T> sharedWith(Supplier<T> work) {
        Runnable check = CHECK.get();
        return () -> {
            watch(check);
            try {
                return work.get();
            } finally {
                stopWatching();
            }
        };
    }
}
