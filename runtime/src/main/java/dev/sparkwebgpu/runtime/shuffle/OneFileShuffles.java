package dev.sparkwebgpu.runtime.shuffle;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.Dependency;
import org.apache.spark.Partitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkEnv;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.shuffle.sort.BypassMergeSortShuffleHandle;
import org.apache.spark.shuffle.sort.SerializedShuffleHandle;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import scala.Option;
import scala.Product2;
import scala.Tuple2;
import scala.collection.immutable.Seq;
import scala.math.Ordering;

/**
 * Shuffles whose map tasks each write one file. For up to 200 partitions Spark would write a file for each, and then copy them
 * into one. That spares Spark the sorting of many records, which is no gain where a task has few blocks.
 */
public final class OneFileShuffles {
    private OneFileShuffles() {}

    /** The shuffle's serializer must allow its records to be moved, as Spark's for rows and Kryo do. */
    static <K, V> ShuffleHandle handle(ShuffleHandle chosen, ShuffleDependency<K, V, V> shuffle) {
        return chosen.getClass() == BypassMergeSortShuffleHandle.class
                        && SparkEnv.get().shuffleManager().getClass() == SortShuffleManager.class
                ? new SerializedShuffleHandle<>(shuffle.shuffleId(), shuffle)
                : chosen;
    }

    /** Shuffles blocks of bytes, and sorts each partition by key. Spark's sort spills the blocks that do not fit in a task's memory. */
    public static RDD<Tuple2<Long, byte[]>> sorted(
            RDD<Tuple2<Long, byte[]>> blocks, Partitioner partitioner, Serializer serializer) {
        return new Sorted(blocks, partitioner, serializer);
    }

    private static final class Sorted extends ShuffledRDD<Long, byte[], byte[]> {
        private static final long serialVersionUID = 1L;

        private final transient Serializer serializer;

        Sorted(RDD<Tuple2<Long, byte[]>> blocks, Partitioner partitioner, Serializer serializer) {
            super(blocks, partitioner, Scala.tag(Long.class), Scala.tag(byte[].class), Scala.tag(byte[].class));
            this.serializer = serializer;
        }

        @Override
        public Seq<Dependency<?>> getDependencies() {
            return Scala.seq(List.of(new OfBytes(prev(), partitioner().get(), serializer)));
        }
    }

    private static final class OfBytes extends ShuffleDependency<Long, byte[], byte[]> {
        private static final long serialVersionUID = 1L;

        OfBytes(RDD<? extends Product2<Long, byte[]>> blocks, Partitioner partitioner, Serializer serializer) {
            super(
                    blocks,
                    partitioner,
                    serializer,
                    Option.apply(Ordering.comparatorToOrdering(Comparator.<Long>naturalOrder())),
                    Option.empty(),
                    false,
                    new ShuffleWriteProcessor(),
                    Scala.tag(Long.class),
                    Scala.tag(byte[].class),
                    Scala.tag(byte[].class));
        }

        @Override
        public ShuffleHandle shuffleHandle() {
            return handle(super.shuffleHandle(), this);
        }
    }
}
