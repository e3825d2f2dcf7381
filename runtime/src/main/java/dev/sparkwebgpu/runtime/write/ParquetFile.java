package dev.sparkwebgpu.runtime.write;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.HeldBatch;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.kernels.op.encode.StoredLeaf;
import dev.sparkwebgpu.kernels.wgpu.Cancellation;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.task.StageTask;
import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.util.HadoopOutputFile;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * One file that is being written, with the schema and metadata that Spark gives it. A batch that the device cannot encode ends
 * the row group, and Spark's code encodes the rest of the next one. So the rows keep their order.
 */
final class ParquetFile implements Closeable {
    // Parquet's own writer also measures its row group only now and then.
    private static final int ROWS_PER_CHECK = 100;

    private final StageTask task;
    private final List<DataType> types;
    private final WriteOptions options;
    private final ParquetWriteSupport rowWriter = new ParquetWriteSupport();
    private final WriteSupport.WriteContext context;
    private final List<StoredLeaf> leaves;
    private final CodecFactory codecs;
    private final WriterApi file;
    private @Nullable RowGroup group;

    ParquetFile(String path, StructType columns, TaskAttemptContext attempt, StageTask task) throws IOException {
        this.task = task;
        types = Stream.of(columns.fields()).map(StructField::dataType).toList();
        options = WriteOptions.of(attempt);
        Configuration conf = attempt.getConfiguration();
        context = rowWriter.init(conf);
        leaves = WrittenLeaves.of(columns, context.getSchema());
        codecs = new CodecFactory(conf, options.properties().getPageSizeThreshold());
        file = new WriterApi(HadoopOutputFile.fromPath(new Path(path), conf), context.getSchema(), options);
        file.start();
    }

    void add(HostBatch batch, boolean onDevice) throws IOException {
        // After a failure, going back to the device for each batch could make many small row groups.
        if (onDevice && !(group instanceof HostRowGroup)) {
            try {
                encode(batch, batch.valueCount());
                return;
            } catch (DeviceFailure failure) {
                if (failure.didNotFit() && batch.rows() > options.limits().pageRows() / 16) {
                    addInHalves(batch);
                    return;
                }
                task.giveUp(failure);
            }
        }
        for (Iterator<InternalRow> rows = new BatchRows(batch, types); rows.hasNext(); ) {
            add(rows.next());
        }
    }

    /** {@code replay} gives the batch's rows if they are lost. */
    void add(HeldBatch batch, Function<DeviceFailure, Iterator<InternalRow>> replay) throws IOException {
        if (!(group instanceof HostRowGroup)) {
            try {
                encode(batch.lent(), batch.valueCount());
                return;
            } catch (DeviceFailure failure) {
                // The batch gets another try from the host, where it can be halved.
            }
        }
        try {
            add(batch.onHost(), true);
        } catch (DeviceFailure lost) {
            for (Iterator<InternalRow> rows = replay.apply(lost); rows.hasNext(); ) {
                add(rows.next());
            }
        }
    }

    private void addInHalves(HostBatch batch) throws IOException {
        for (int first : new int[] {0, batch.rows() / 2}) {
            try (HostBatch half =
                    batch.slice(first, first == 0 ? batch.rows() / 2 : batch.rows() - first, HostMemory.allocator())) {
                add(half, true);
            }
        }
    }

    private void encode(Batch batch, long values) throws IOException {
        DeviceRowGroup encoded = group instanceof DeviceRowGroup open
                ? open
                : new DeviceRowGroup(context.getSchema(), leaves, options, compressor());
        long before = encoded.bytes();
        encoded.add(batch, values, task);
        group = encoded;
        task.work().details().gpuEncodedRows().add(batch.rows());
        endGroupUnlessItHasRoom(encoded.bytes() - before);
    }

    void add(InternalRow row) throws IOException {
        if (!(group instanceof HostRowGroup)) {
            endGroup();
            group = new HostRowGroup(rowWriter, context.getSchema(), options.properties(), compressor());
        }
        HostRowGroup rows = (HostRowGroup) group;
        rows.add(row);
        if (rows.rows() % ROWS_PER_CHECK == 0
                || (row instanceof UnsafeRow unsafe
                        && unsafe.getSizeInBytes() > options.limits().pageBytes())) {
            Cancellation.check();
            endGroupUnlessItHasRoom(0);
        }
    }

    private BytesInputCompressor compressor() {
        return codecs.getCompressor(options.codec());
    }

    /** Parquet's own writer also makes its row groups smaller if the heap is small. */
    private void endGroupUnlessItHasRoom(long bytes) throws IOException {
        if (requireNonNull(group).bytes() + bytes
                >= Math.min(
                        Math.min(options.rowGroupBytes(), file.getNextRowGroupSize()), 2 * HostMemory.heapBytes())) {
            endGroup();
        }
    }

    private void endGroup() throws IOException {
        RowGroup full = group;
        group = null;
        if (full != null) {
            file.startBlock(full.rows());
            full.writeTo(file);
            file.endBlock();
        }
    }

    /** Writes the rest, and the footer. */
    void finish() throws IOException {
        endGroup();
        file.end(context.getExtraMetaData());
    }

    @Override
    public void close() throws IOException {
        codecs.release();
        file.close();
    }
}
