package dev.sparkwebgpu.runtime.shuffle;

import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.SparkVersion;
import dev.sparkwebgpu.runtime.task.ShuffleBlock;
import org.apache.spark.HashPartitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import scala.Option;
import scala.Product2;

/** The shuffle of a {@code WebGpuExchange}, which is one of the {@link OneFileShuffles}. */
final class OneFileDependency extends ShuffleDependency<Object, InternalRow, InternalRow> {
    private static final long serialVersionUID = 1L;

    private final boolean retriesOnMismatch;
    private final boolean rollsBackQuery;

    /** The cast is safe: only the writer sees the RDD's elements, and the writer turns them into pairs. */
    @SuppressWarnings("unchecked")
    OneFileDependency(RDD<ShuffleBlock> blocks, int partitions, ShuffleBlockWriter writer, RowChecksums checksums) {
        super(
                (RDD<Product2<Object, InternalRow>>) (RDD<?>) blocks,
                new HashPartitioner(partitions),
                new UnsafeRowSerializer(0, null),
                Option.empty(),
                Option.empty(),
                false,
                writer,
                Scala.tag(Object.class),
                Scala.tag(InternalRow.class),
                Scala.tag(InternalRow.class));
        retriesOnMismatch = checksums.retriesOnMismatch()
                && (SparkVersion.CHECKS_ROWS_OF_PUSHED_SHUFFLES || !shuffleMergeAllowed());
        rollsBackQuery = checksums.rollsBackQuery();
    }

    /** Overrides the method that Spark has from 4.1 on. */
    public boolean checksumMismatchFullRetryEnabled() {
        return retriesOnMismatch;
    }

    /** Overrides the method that Spark has from 4.2 on. */
    public boolean checksumMismatchQueryLevelRollbackEnabled() {
        return rollsBackQuery;
    }

    @Override
    public ShuffleHandle shuffleHandle() {
        return OneFileShuffles.handle(super.shuffleHandle(), this);
    }
}
