package dev.sparkwebgpu.runtime.spark;

import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;

/** Runs clean-up actions when the current task ends. The build for Spark 3.5 has its own version of this class. */
public final class TaskEnd {
    private TaskEnd() {}

    /** Actions run in reverse order of registration. */
    public static void register(Runnable action) {
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> action.run());
    }
}
