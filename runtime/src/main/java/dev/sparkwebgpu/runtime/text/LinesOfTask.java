package dev.sparkwebgpu.runtime.text;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.spark.TaskContext;

/** What a task's reader of lines shares with their parser. A line carries the number of its file, since a path for each would cost too much. */
final class LinesOfTask {
    private static final Map<TaskContext, LinesOfTask> ALL = Collections.synchronizedMap(new WeakHashMap<>());

    final List<String> paths = new ArrayList<>();
    long read;
    long parsedBySpark;

    private LinesOfTask() {}

    static LinesOfTask current() {
        return ALL.computeIfAbsent(TaskContext.get(), task -> new LinesOfTask());
    }
}
