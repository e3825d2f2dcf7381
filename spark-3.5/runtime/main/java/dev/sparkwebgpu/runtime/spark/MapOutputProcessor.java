package dev.sparkwebgpu.runtime.spark;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.Partition;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext$;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.shuffle.ShuffleWriteProcessor;

/** Writes a map task's output, with Spark's writer at hand. */
public abstract class MapOutputProcessor extends ShuffleWriteProcessor {
    private static final long serialVersionUID = 1L;

    private final Relay relay = new Relay();

    /** Writes the records. Spark's writer takes pairs of a partition and a row. */
    protected abstract MapStatus write(
            scala.collection.Iterator<Object> records,
            ShuffleDependency<?, ?, ?> shuffle,
            long mapId,
            TaskContext task,
            Function<Iterator<Object>, MapStatus> sparksWriter);

    @Override
    @SuppressWarnings("unchecked")
    public final MapStatus write(
            RDD<?> records, ShuffleDependency<?, ?, ?> shuffle, long mapId, TaskContext task, Partition partition) {
        return write(((RDD<Object>) records).iterator(partition, task), shuffle, mapId, task, pairs -> {
            relay.pairs = pairs;
            return super.write(relay, shuffle, mapId, task, partition);
        });
    }

    /** Spark 3.5's writer reads only an RDD, and only the driver can make one. Each task has its own copy of this. */
    private static final class Relay extends RDD<Object> {
        private static final long serialVersionUID = 1L;

        private transient Iterator<Object> pairs = Collections.emptyIterator();

        Relay() {
            super(SparkContext$.MODULE$.getActive().get(), Scala.seq(List.of()), Scala.tag(Object.class));
        }

        @Override
        public scala.collection.Iterator<Object> compute(Partition partition, TaskContext task) {
            return Scala.asScala(pairs);
        }

        @Override
        public Partition[] getPartitions() {
            return new Partition[0];
        }
    }
}
