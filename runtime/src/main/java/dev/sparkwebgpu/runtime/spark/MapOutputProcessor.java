package dev.sparkwebgpu.runtime.spark;

import java.util.Iterator;
import java.util.function.Function;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.shuffle.ShuffleWriteProcessor;

/** Writes a map task's output, with Spark's writer at hand. The build for Spark 3.5 has its own version of this class. */
public abstract class MapOutputProcessor extends ShuffleWriteProcessor {
    private static final long serialVersionUID = 1L;

    /** Writes the records. Spark's writer takes pairs of a partition and a row. */
    protected abstract MapStatus write(
            scala.collection.Iterator<Object> records,
            ShuffleDependency<?, ?, ?> shuffle,
            long mapId,
            TaskContext task,
            Function<Iterator<Object>, MapStatus> sparksWriter);

    @Override
    public final MapStatus write(
            scala.collection.Iterator<Object> records,
            ShuffleDependency<?, ?, ?> shuffle,
            long mapId,
            int mapIndex,
            TaskContext task) {
        return write(
                records,
                shuffle,
                mapId,
                task,
                pairs -> super.write(Scala.asScala(pairs), shuffle, mapId, mapIndex, task));
    }
}
