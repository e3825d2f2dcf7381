package dev.sparkwebgpu.runtime.write;

import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.HeldBatch;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.runtime.env.HostMemory;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriter;

/** Writes one file for Spark's writer. It notes which of the {@link WrittenRows} are its own, and hands them on in batches. */
final class BatchOutputWriter extends OutputWriter {
    /**
     * @param leastValues a file with fewer values is not worth a trip to the device
     */
    record Sizes(long mostBytes, long leastValues) {}

    private final String path;
    private final ParquetFile file;
    private final WrittenRows rows;
    private final Sizes sizes;
    private final BatchBuilder waiting;
    private int waitingRows;
    private boolean hasBegun;
    private boolean hasFailed;
    // The rows of the current batch that are not yet handed on.
    private int first;
    private int count;

    BatchOutputWriter(String path, ParquetFile file, WrittenRows rows, List<ColumnType> types, Sizes sizes) {
        this.path = path;
        this.file = file;
        this.rows = rows;
        this.sizes = sizes;
        waiting = new BatchBuilder(types, HostMemory.allocator());
        waiting.start();
    }

    @Override
    public String path() {
        return path;
    }

    @Override
    public void write(InternalRow keys) {
        if (count++ == 0) {
            first = rows.position();
        }
        if (rows.isAtEndOfBatch()) {
            // The flag stays set if this throws. Spark then closes the writer, and deletes the file.
            hasFailed = true;
            try {
                takeLastOfBatch();
            } catch (IOException failure) {
                ExceptionUtils.rethrow(failure);
            }
            hasFailed = false;
        }
    }

    private void takeLastOfBatch() throws IOException {
        InternalRow wide = rows.wideRow();
        HeldBatch held = rows.held();
        if (wide != null) {
            count = 0;
            handOnWaiting(false);
            file.add(wide);
        } else if (held != null) {
            count = 0;
            file.add(held, rows::replayHeld);
            hasBegun = true;
        } else {
            takeOwnRows(false);
            if (waitingRows >= WrittenRows.LEAST_ROWS || waiting.bytes() >= sizes.mostBytes() / 2) {
                handOnWaiting(false);
            }
        }
    }

    /** Hands on this file's rows of the current batch if they are many, and otherwise copies them to those that wait. */
    private void takeOwnRows(boolean isLast) throws IOException {
        if (waitingRows == 0 && count >= WrittenRows.LEAST_ROWS) {
            try (HostBatch own = rows.batch().slice(first, count, HostMemory.allocator())) {
                count = 0;
                handOn(own, isLast);
            }
        } else if (count > 0) {
            List<FieldVector> vectors = rows.batch().vectors();
            IntStream.range(0, vectors.size())
                    .forEach(column -> waiting.column(column).addRange(vectors.get(column), first, count));
            waitingRows += count;
            count = 0;
        }
    }

    private void handOnWaiting(boolean isLast) throws IOException {
        if (waitingRows > 0) {
            try (HostBatch batch = waiting.build(waitingRows)) {
                handOn(batch, isLast);
            }
            waiting.start();
            waitingRows = 0;
        }
    }

    private void handOn(HostBatch batch, boolean isLast) throws IOException {
        file.add(batch, hasBegun || !isLast || batch.valueCount() >= sizes.leastValues());
        hasBegun = true;
    }

    @Override
    public void close() {
        try (file;
                waiting) {
            if (!hasFailed && !TaskContext.get().isFailed()) {
                takeOwnRows(true);
                handOnWaiting(true);
                file.finish();
            }
        } catch (IOException failure) {
            ExceptionUtils.rethrow(failure);
        }
    }
}
