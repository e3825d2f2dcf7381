package dev.sparkwebgpu.planner.parquet;

import dev.sparkwebgpu.planner.Scala;
import dev.sparkwebgpu.planner.column.Gatherer;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Has Spark read again the rows of batches that are replayed. It only moves forward, so no row is read more than twice. */
final class Rereader implements AutoCloseable {
    private final ParquetScan scan;
    private final FilePartition partition;
    private @Nullable Gatherer reader;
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
        if (reader == null || split != piece.split()) {
            close();
            split = piece.split();
            nextRow = 0;
            reader = Gatherer.of(
                    scan.types(),
                    scan.columnar(),
                    scan.readWithSpark(partition.index(), partition.files()[split]));
        }
        reader.skip(piece.firstRow() - nextRow);
        nextRow = piece.firstRow() + piece.rows();
        return CollectionConverters.asJava(
                CollectionConverters.asScala(reader.rest()).take(piece.rows()));
    }

    /** Spark's reader closes a file at its end, and else keeps it open until the task ends. */
    @Override
    public void close() {
        if (reader != null) {
            reader.close();
        }
    }
}
