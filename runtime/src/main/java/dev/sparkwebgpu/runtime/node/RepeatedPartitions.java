package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.NarrowDependency;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.collection.immutable.Seq;

/** One side of a Cartesian product, with a partition for each pair of partitions in Spark's order. */
final class RepeatedPartitions<T> extends RDD<T> {
    private static final long serialVersionUID = 1L;

    private record Repeat(int index, Partition source) implements Partition {}

    private static final class Source<T> extends NarrowDependency<T> {
        private static final long serialVersionUID = 1L;
        private final int stride;
        private final int count;

        Source(RDD<T> side, int stride) {
            super(side);
            this.stride = stride;
            count = side.getNumPartitions();
        }

        int of(int pair) {
            return pair / stride % count;
        }

        @Override
        public Seq<Object> getParents(int pair) {
            return Scala.seq(List.of(of(pair)));
        }
    }

    private final Source<T> source;
    private final int pairs;

    private RepeatedPartitions(Source<T> source, int pairs) {
        super(source.rdd().context(), Scala.seq(List.of(source)), source.rdd().elementClassTag());
        this.source = source;
        this.pairs = pairs;
    }

    /** The left side and the right side, ready to be zipped. */
    static <T> List<RDD<T>> paired(RDD<T> left, RDD<T> right) {
        int pairs = Math.multiplyExact(left.getNumPartitions(), right.getNumPartitions());
        return List.of(
                new RepeatedPartitions<>(new Source<>(left, right.getNumPartitions()), pairs),
                new RepeatedPartitions<>(new Source<>(right, 1), pairs));
    }

    @Override
    public Partition[] getPartitions() {
        return IntStream.range(0, pairs)
                .mapToObj(pair -> new Repeat(pair, source.rdd().partitions()[source.of(pair)]))
                .toArray(Partition[]::new);
    }

    @Override
    public scala.collection.Iterator<T> compute(Partition pair, TaskContext context) {
        return source.rdd().iterator(((Repeat) pair).source(), context);
    }
}
