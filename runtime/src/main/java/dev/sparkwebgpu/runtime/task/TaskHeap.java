package dev.sparkwebgpu.runtime.task;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.spill.HeapHold;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.TaskEnd;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;

/**
 * The heap that one task's stages hold, booked as Spark's execution memory, so that cached blocks make way for it and
 * the UI counts it. Spark cannot make a stage spill, so the stages take well under the task's share.
 */
public final class TaskHeap extends MemoryConsumer {
    private static final Map<Long, TaskHeap> OF_TASKS = new ConcurrentHashMap<>();

    private final long mostBytes = 2 * HostMemory.heapBytes();

    private TaskHeap(TaskContext task) {
        super(task.taskMemoryManager(), 0, MemoryMode.ON_HEAP);
    }

    public static TaskHeap get() {
        TaskContext task = TaskContext.get();
        TaskHeap heap = OF_TASKS.get(task.taskAttemptId());
        if (heap == null) {
            heap = new TaskHeap(task);
            OF_TASKS.put(task.taskAttemptId(), heap);
            TaskEnd.register(() -> {
                TaskHeap left = requireNonNull(OF_TASKS.remove(task.taskAttemptId()));
                left.freeMemory(left.getUsed());
            });
        }
        return heap;
    }

    public HeapHold newHold() {
        return new HeapHold() {
            private long held;

            @Override
            public boolean resize(long bytes) {
                boolean granted = change(bytes - held);
                held = granted ? bytes : held;
                return granted;
            }
        };
    }

    private boolean change(long bytes) {
        if (bytes <= 0) {
            // Spark may have freed the memory already, at the end of the task.
            freeMemory(Math.min(-bytes, getUsed()));
            return true;
        }
        long granted = getUsed() + bytes <= mostBytes ? acquireMemory(bytes) : 0;
        if (granted < bytes) {
            freeMemory(granted);
        }
        return granted >= bytes;
    }

    @Override
    public long spill(long bytes, MemoryConsumer trigger) {
        return 0;
    }
}
