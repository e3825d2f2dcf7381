package dev.sparkwebgpu.runtime.spark;

import dev.sparkwebgpu.kernels.wgpu.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.ThreadUtils;
import org.apache.spark.util.Utils;

/** Driver-side work on another thread. Every core waits while a stage is prepared, and its pieces are independent. */
public final class BackgroundPreparation {
    private static final Executor THREADS = ThreadUtils.newDaemonCachedThreadPool("webgpu-prepare");

    private BackgroundPreparation() {}

    /** The work sees this thread's session, settings and classes, and must start no job. The result waits for it. */
    public static <T> Supplier<T> start(Supplier<T> work) {
        SparkSession session = SparkSession.active();
        SQLConf conf = SQLConf.get();
        ClassLoader classes = Thread.currentThread().getContextClassLoader();
        CompletableFuture<T> result = CompletableFuture.supplyAsync(
                () -> Utils.withContextClassLoader(
                        classes, () -> session.withActive(() -> SQLConf.withExistingConf(conf, work::get))),
                THREADS);
        return () -> Futures.join(result);
    }
}
