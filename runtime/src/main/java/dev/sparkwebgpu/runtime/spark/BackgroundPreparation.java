package dev.sparkwebgpu.runtime.spark;

import dev.sparkwebgpu.kernels.wgpu.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.ThreadUtils;
import org.apache.spark.util.Utils;

/**
 * Runs driver-side work on another thread. All cores are idle while a stage is prepared, so the independent parts of
 * the preparation run in parallel.
 */
public final class BackgroundPreparation {
    private static final Executor THREADS = ThreadUtils.newDaemonCachedThreadPool("webgpu-prepare");

    private BackgroundPreparation() {}

    /**
     * Starts the work, and returns a supplier that waits for its result. The work sees the calling thread's session,
     * settings and class loader, and must not start a Spark job.
     */
    public static <T> Supplier<T> start(Supplier<T> work) {
        SparkSession session = SparkSession.active();
        SQLConf conf = SQLConf.get();
        ClassLoader classes = Thread.currentThread().getContextClassLoader();
        CompletableFuture<T> result = CompletableFuture.supplyAsync(
                () -> Utils.withContextClassLoader(
                        classes, () -> session.withActive(() -> SQLConf.withExistingConf(conf, work::get))),
                THREADS);
        return () -> {
            try {
                return Futures.join(result);
            } catch (CompletionException checked) {
                // Scala throws checked exceptions, such as an AnalysisException, without declaring them.
                return ExceptionUtils.rethrow(checked.getCause());
            }
        };
    }
}
