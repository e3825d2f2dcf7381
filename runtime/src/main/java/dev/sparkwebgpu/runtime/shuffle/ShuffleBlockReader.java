package dev.sparkwebgpu.runtime.shuffle;

import com.esotericsoftware.kryo.io.Input;
import com.google.common.primitives.Longs;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.runtime.column.PackedInput;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.ShuffleBlock;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.TempShuffleReadMetrics;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLShuffleReadMetricsReporter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;
import scala.collection.BufferedIterator;

/** Turns the records of one partition of a shuffle back into the rows of their {@link ShuffleBlock}s. */
public record ShuffleBlockReader(List<DataType> types, scala.collection.immutable.Map<String, SQLMetric> metrics)
        implements Serializable {
    public PackedInput open(Iterator<InternalRow> records) {
        TempShuffleReadMetrics ofTask = TaskContext.get().taskMetrics().createTempShuffleReadMetrics();
        SQLMetric ofNode = metrics.apply(SQLShuffleReadMetricsReporter.RECORDS_READ());
        // Spark's reader counts records, and the metrics are of rows. A SQL metric ignores a negative addition.
        LongConsumer correctCount = rowsLessRecords -> {
            ofTask.incRecordsRead(rowsLessRecords);
            ofNode.set(ofNode.value() + rowsLessRecords);
        };
        BufferedIterator<InternalRow> ahead = Scala.asScala(records).buffered();
        Iterator<PackedBatch> packed = new Iterator<>() {
            @Override
            public boolean hasNext() {
                return ahead.hasNext() && ((UnsafeRow) ahead.head()).getSizeInBytes() > 0;
            }

            @Override
            public PackedBatch next() {
                PackedBatch rows = PackedBatch.read(new Input(bytesOf(ahead.next())));
                correctCount.accept(rows.rows() - 1);
                return rows;
            }
        };
        return new PackedInput(types, packed, new WideRows(types.size(), ahead, correctCount));
    }

    /** Puts the records of each {@link ShuffleBlock.Wide} together, in one buffer for all of them. */
    private static final class WideRows implements Supplier<@Nullable UnsafeRow> {
        private final int fields;
        private final BufferedIterator<InternalRow> records;
        private final LongConsumer correctCount;
        private byte[] buffer = {};

        WideRows(int fields, BufferedIterator<InternalRow> records, LongConsumer correctCount) {
            this.fields = fields;
            this.records = records;
            this.correctCount = correctCount;
        }

        @Override
        public @Nullable UnsafeRow get() {
            if (!records.hasNext()) {
                return null;
            }
            records.next();
            int size = (int) Longs.fromByteArray(bytesOf(records.next()));
            correctCount.accept(-1);
            buffer = size > buffer.length ? new byte[size] : buffer;
            for (int filled = 0; filled < size; ) {
                UnsafeRow piece = (UnsafeRow) records.next();
                piece.writeToMemory(buffer, Platform.BYTE_ARRAY_OFFSET + (long) filled);
                filled += piece.getSizeInBytes();
                correctCount.accept(-1);
            }
            UnsafeRow row = new UnsafeRow(fields);
            row.pointTo(buffer, size);
            return row;
        }
    }

    private static byte[] bytesOf(InternalRow record) {
        return (byte[]) ((UnsafeRow) record).getBaseObject();
    }
}
