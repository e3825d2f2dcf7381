package dev.sparkwebgpu.runtime.parquet;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.parquet.UndecodableException;
import dev.sparkwebgpu.kernels.device.AdapterInfo;
import dev.sparkwebgpu.kernels.device.Capability;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Timings;
import dev.sparkwebgpu.kernels.op.decode.EncodedBatch;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.column.StageInput;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.StageTask;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads one partition of a Parquet scan as batches of encoded pages. If anything goes wrong with a file, Spark's
 * reader takes the rest of that file. Spark's reader either throws Spark's own exception, or gives rows that still
 * feed the device.
 */
final class ParquetSource implements StageInput {
    private static final Logger LOG = LoggerFactory.getLogger(ParquetSource.class);

    private final ParquetScan scan;
    private final FilePartition partition;
    private final Timings timings;
    private final SQLMetric gpuDecodedRows;
    private final SQLMetric sparkDecodedRows;
    private final Configuration conf;
    private final Gatherer gatherer;
    private final Rereader rereader;

    private final boolean decompresses;
    private boolean decodes;
    private int split = -1;
    private long rowsOfSplit;
    // At most one of the two readers has rows.
    private @Nullable SplitReader ours;
    private Iterator<?> sparks = Collections.emptyIterator();
    private double bytesPerRow;
    private boolean readAll;

    ParquetSource(ParquetScan scan, FilePartition partition, StageTask task) {
        this.scan = scan;
        this.partition = partition;
        timings = task.timings();
        gpuDecodedRows = task.work().details().gpuDecodedRows();
        sparkDecodedRows = task.work().details().sparkDecodedRows();
        Optional<GpuDevice> device = task.device();
        decodes = device.filter(usable -> usable.capabilities().contains(Capability.INT64))
                .isPresent();
        // Decompressing moves a page through memory several times, and an integrated GPU shares that bandwidth with the
        // CPU.
        decompresses = device.filter(usable -> usable.info().kind() != AdapterInfo.Kind.INTEGRATED)
                .isPresent();
        conf = scan.hadoop().shared();
        gatherer = Gatherer.of(scan.types(), scan.columnar(), new SparksUnits());
        rereader = new Rereader(scan, partition);
    }

    @Override
    public boolean wantsReadAhead() {
        return ours != null;
    }

    @Override
    public @Nullable Batch next(BatchSize size) {
        while (true) {
            if (ours == null) {
                HostBatch gathered = gatherer.nextOnHost(size);
                if (gathered != null) {
                    count(sparkDecodedRows, gathered.rows());
                    return gathered;
                }
            }
            if (ours == null) {
                return null;
            }
            PageBatch batch = readPages(size);
            if (batch.rows() > 0) {
                count(gpuDecodedRows, batch.rows());
                TaskContext.get().taskMetrics().inputMetrics().incRecordsRead(batch.rows());
                return batch;
            }
            batch.close();
        }
    }

    private void count(SQLMetric decoded, long rows) {
        decoded.add(rows);
        scan.outputRows().add(rows);
    }

    private PageBatch readPages(BatchSize size) {
        EncodedBatch batch = new EncodedBatch(scan.leaves(), 2 * size.deviceBytes());
        List<PageBatch.Piece> pieces = new ArrayList<>();
        try (Timings.Section ignored = timings.start(Timings.Phase.DECOMPRESS)) {
            while (ours != null) {
                TaskContext.get().killTaskIfInterrupted();
                long room = size.deviceBytes() - Math.max(batch.deviceBytes(), batch.rows());
                long wanted = Math.min((long) (room / bytesPerRow), (long) size.rows() - batch.rows());
                if (batch.rows() > 0 && (wanted < 1 || room < size.deviceBytes() / 4)) {
                    break;
                }
                addRows(ours, batch, (int) Math.max(wanted, 1), pieces);
            }
            return new PageBatch(batch.seal(), pieces);
        }
    }

    private void addRows(SplitReader reader, EncodedBatch batch, int mostRows, List<PageBatch.Piece> pieces) {
        int added;
        try {
            added = reader.addTo(batch, mostRows);
        } catch (IOException | RuntimeException | LinkageError cause) {
            leaveToSpark(cause.toString());
            return;
        }
        if (added > 0) {
            pieces.add(new PageBatch.Piece(split, rowsOfSplit, added));
            rowsOfSplit += added;
        } else {
            closeOurs();
            readAll = !openNextSplit();
        }
    }

    @Override
    public boolean isAtEnd() {
        return readAll;
    }

    /** Returns false if no split is left. */
    private boolean openNextSplit() {
        if (split + 1 == partition.files().length) {
            return false;
        }
        split++;
        rowsOfSplit = 0;
        if (!decodes) {
            leaveToSpark("the device is not decoding");
            return true;
        }
        try (Timings.Section ignored = timings.start(Timings.Phase.READ)) {
            ours = SplitReader.open(scan, conf, partition.files()[split], decompresses, timings);
            bytesPerRow = ours.likelyBytesPerRow();
            if (bytesPerRow > HostMemory.widestRowBytes()) {
                throw new UndecodableException("rows that are too wide for a batch");
            }
        } catch (IOException | RuntimeException | LinkageError cause) {
            // A LinkageError means a missing codec, or a method that this version of Spark lacks.
            leaveToSpark(cause.toString());
        }
        return true;
    }

    private void leaveToSpark(String cause) {
        PartitionedFile file = partition.files()[split];
        LOG.info("Spark reads {} from its row {}: {}", file.toPath(), rowsOfSplit, cause);
        closeOurs();
        sparks = Scala.asJava(scan.readWithSpark(partition.index(), file));
        gatherer.skip(rowsOfSplit);
        // Spark's reader counts the rows that are skipped, which were counted before.
        TaskContext.get().taskMetrics().inputMetrics().incRecordsRead(-rowsOfSplit);
    }

    private void closeOurs() {
        try (SplitReader ignored = ours) {
            ours = null;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The batches or rows of Spark's reader. They go on into the next split while that is left to Spark too. */
    private final class SparksUnits implements Iterator<Object> {
        @Override
        public boolean hasNext() {
            while (!sparks.hasNext()) {
                sparks = Collections.emptyIterator();
                if (ours != null || !openNextSplit()) {
                    return false;
                }
            }
            return true;
        }

        @Override
        public Object next() {
            return sparks.next();
        }
    }

    @Override
    public Iterator<InternalRow> rowsOf(Batch batch) {
        return batch instanceof PageBatch pages ? rereader.rowsOf(pages) : gatherer.rowsOf(batch);
    }

    @Override
    public Iterator<InternalRow> rest() {
        decodes = false;
        if (ours != null) {
            leaveToSpark("its rows are being replayed");
        }
        return Scala.mapped(gatherer.rest(), row -> {
            count(sparkDecodedRows, 1);
            return row;
        });
    }

    @Override
    public void close() {
        gatherer.close();
        rereader.close();
        closeOurs();
    }
}
