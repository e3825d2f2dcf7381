package dev.sparkwebgpu.runtime.parquet;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.TaskEnd;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.InputMetrics;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.AbstractIterator;
import scala.collection.immutable.Seq;

/** The batches or rows that a V2 source gives for one of its partitions. */
final class BatchScanRows extends AbstractIterator<Object> implements AutoCloseable {
    private final InputMetrics metrics = TaskContext.get().taskMetrics().inputMetrics();
    private @Nullable PartitionReader<?> reader;
    private boolean isFetched;

    BatchScanRows(PartitionReaderFactory readers, InputPartition partition, boolean columnar) {
        reader = columnar ? readers.createColumnarReader(partition) : readers.createReader(partition);
        TaskEnd.register(() -> close());
    }

    /** What a partition of a scan's RDD reads. The method for that has another name from Spark 4.2 on. */
    @SuppressWarnings("unchecked")
    static List<InputPartition> inputsOf(Partition partition) {
        String method =
                OtherLibrary.has(partition.getClass(), "inputPartitions") ? "inputPartitions" : "inputPartition";
        Object inputs = OtherLibrary.call(partition, method);
        return Scala.list(
                inputs instanceof Option<?> one
                        ? ((Option<InputPartition>) one).toList()
                        : (Seq<InputPartition>) inputs);
    }

    @Override
    public boolean hasNext() {
        try {
            isFetched = isFetched || (reader != null && reader.next());
        } catch (IOException failure) {
            ExceptionUtils.rethrow(failure);
        }
        if (!isFetched) {
            close();
        }
        return isFetched;
    }

    @Override
    public Object next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        isFetched = false;
        Object rowOrBatch = requireNonNull(reader).get();
        metrics.incRecordsRead(rowOrBatch instanceof ColumnarBatch batch ? batch.numRows() : 1);
        return rowOrBatch;
    }

    @Override
    public void close() {
        try (PartitionReader<?> ignored = reader) {
            reader = null;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
