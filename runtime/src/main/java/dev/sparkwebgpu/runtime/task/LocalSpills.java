package dev.sparkwebgpu.runtime.task;

import dev.sparkwebgpu.bridge.spill.HeapHold;
import dev.sparkwebgpu.bridge.spill.SpillSpace;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.storage.BlockId;

/** Spills to Spark's local folders, compressed and encrypted as Spark's own spills are. */
record LocalSpills(SQLMetric spilledBytes) implements SpillSpace {
    @Override
    public Path newFile() {
        return SparkEnv.get()
                .blockManager()
                .diskBlockManager()
                .createTempLocalBlock()
                ._2()
                .toPath();
    }

    @Override
    public OutputStream create(Path file) throws IOException {
        return SparkEnv.get().serializerManager().wrapStream(blockOf(file), Files.newOutputStream(file));
    }

    @Override
    public InputStream open(Path file) throws IOException {
        return SparkEnv.get().serializerManager().wrapStream(blockOf(file), Files.newInputStream(file));
    }

    @Override
    public void spilled(long bytes) {
        spilledBytes.add(bytes);
        TaskContext.get().taskMetrics().incDiskBytesSpilled(bytes);
    }

    @Override
    public HeapHold newHold() {
        return TaskHeap.get().newHold();
    }

    private static BlockId blockOf(Path file) {
        return BlockId.apply(String.valueOf(file.getFileName()));
    }
}
