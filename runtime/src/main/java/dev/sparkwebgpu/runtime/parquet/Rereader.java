package dev.sparkwebgpu.runtime.parquet;

import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Iterator;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.InputMetrics;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of replayed batches again, with Spark's reader. The reader moves forward, and starts its split again
 * only if a batch is replayed in several slices.
 */
final class Rereader implements AutoCloseable {
    private final ParquetScan scan;
    private final FilePartition partition;
    private @Nullable Gatherer reader;
    private @Nullable AutoCloseable file;
    private int split = -1;
    private long nextRow;

    Rereader(ParquetScan scan, FilePartition partition) {
        this.scan = scan;
        this.partition = partition;
    }

    Iterator<InternalRow> rowsOf(PageBatch batch) {
        UnsafeProjection toUnsafe = UnsafeProjection.create(scan.types().toArray(DataType[]::new));
        return Scala.mapped(Scala.concat(Scala.mapped(batch.pieces().iterator(), this::rowsOf)), toUnsafe);
    }

    private Iterator<InternalRow> rowsOf(PageBatch.Piece piece) {
        if (reader == null || split != piece.split() || nextRow > piece.firstRow()) {
            close();
            split = piece.split();
            nextRow = 0;
            scala.collection.Iterator<?> rowsOrBatches =
                    scan.readWithSpark(partition.index(), partition.files()[split]);
            file = (AutoCloseable) rowsOrBatches;
            reader = Gatherer.of(scan.types(), scan.columnar(), uncounted(Scala.asJava(rowsOrBatches)));
        }
        reader.skip(piece.firstRow() - nextRow);
        nextRow = piece.firstRow();
        // The replay of one slice may stop before the piece ends.
        return Scala.mapped(Scala.asJava(Scala.asScala(reader.rest()).take(piece.rows())), row -> {
            nextRow++;
            return row;
        });
    }

    /**
     * Takes the rows back out of the task's input metrics. Spark's reader counts them, but they were counted when first
     * read.
     */
    private static Iterator<?> uncounted(Iterator<?> rowsOrBatches) {
        InputMetrics metrics = TaskContext.get().taskMetrics().inputMetrics();
        return Scala.mapped(rowsOrBatches, rowOrBatch -> {
            metrics.incRecordsRead(rowOrBatch instanceof ColumnarBatch batch ? -batch.numRows() : -1);
            return rowOrBatch;
        });
    }

    /** Closes Spark's reader. Otherwise it would hold a row group of each partly read file until the task ends. */
    @Override
    public void close() {
        try (Gatherer ignored = reader;
                AutoCloseable alsoIgnored = file) {
            reader = null;
            file = null;
        } catch (Exception failure) {
            ExceptionUtils.rethrow(failure);
        }
    }
}
