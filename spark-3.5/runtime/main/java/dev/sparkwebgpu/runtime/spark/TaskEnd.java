package dev.sparkwebgpu.runtime.spark;

import org.apache.spark.TaskContext;
import org.apache.spark.api.python.BasePythonRunner;
import org.apache.spark.util.TaskCompletionListener;

/** Runs clean-up actions when the current task ends. */
public final class TaskEnd {
    private TaskEnd() {}

    /**
     * Spark 3.5 reads the input of a Python worker on a second thread. An action that this thread registers would run before Spark
     * stops the thread, and free memory that the thread still uses. So the action stops the thread first.
     */
    public static void register(Runnable action) {
        Thread reader = Thread.currentThread();
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> {
            if (reader != Thread.currentThread() && reader instanceof BasePythonRunner<?, ?>.WriterThread feeder) {
                feeder.shutdownOnTaskCompletion();
            }
            action.run();
        });
    }
}
