package dev.sparkwebgpu.runtime.parquet;

import dev.sparkwebgpu.kernels.BorrowedArrays;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.util.functional.FutureIO;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.spark.util.ThreadUtils;

/** Reads many ranges of one file at once. */
final class ParallelFetcher extends RangeFetcher {
    private static final int MOST_REQUESTS_AT_ONCE = 8;
    private static final Executor READERS = ThreadUtils.newDaemonCachedThreadPool("webgpu-read");

    // Spark's reader overwrites a task's bytesRead with the sum of Hadoop's statistics for the task's thread. So bytes
    // that other threads read for a task are also added to that thread's statistics, under a separate scheme.
    @SuppressWarnings("deprecation")
    private static final FileSystem.Statistics READ_BY_OTHERS =
            FileSystem.getStatistics("webgpu", FilterFileSystem.class);

    private final boolean hasOwnParallelReads;
    private BorrowedArrays arrays = new BorrowedArrays();

    ParallelFetcher(FileStatus status, Configuration conf) throws IOException {
        super(status, conf);
        // Prefer the file system's vectored reads, because S3's stream serves plain reads one at a time. The local file
        // system is the exception: its vectored reads only add copies.
        hasOwnParallelReads = file.hasCapability(StreamCapabilities.VECTOREDIO)
                && !(status.getPath().getFileSystem(conf) instanceof ChecksumFileSystem)
                && conf.getBoolean(ParquetInputFormat.HADOOP_VECTORED_IO_ENABLED, true);
    }

    /** Reads ranges that are sorted and do not overlap. The buffers are valid until the next call of this method. */
    List<ByteBuffer> fetch(List<FileRange> ranges) throws IOException {
        arrays.close();
        arrays = new BorrowedArrays();
        for (FileRange range : ranges) {
            count(range.getOffset(), range.getLength());
            READ_BY_OTHERS.incrementBytesRead(range.getLength());
        }
        try {
            if (hasOwnParallelReads) {
                file.readVectored(ranges, ByteBuffer::allocate);
            } else {
                startReaders(ranges);
            }
            List<ByteBuffer> buffers = new ArrayList<>();
            for (FileRange range : ranges) {
                buffers.add(FutureIO.awaitFuture(range.getData()).slice());
            }
            return buffers;
        } catch (IOException | RuntimeException | Error failure) {
            arrays.abandon();
            throw failure;
        }
    }

    private void startReaders(List<FileRange> ranges) {
        for (int index = 0; index < ranges.size(); index++) {
            FileRange range = ranges.get(index);
            ByteBuffer target = arrays.take(range.getLength());
            CompletableFuture<?> turn = index < MOST_REQUESTS_AT_ONCE
                    ? CompletableFuture.completedFuture(null)
                    : ranges.get(index - MOST_REQUESTS_AT_ONCE).getData();
            range.setData(turn.thenApplyAsync(
                    earlier -> {
                        try {
                            return fill(range.getOffset(), target);
                        } catch (IOException failure) {
                            throw new UncheckedIOException(failure);
                        }
                    },
                    READERS));
        }
    }

    @Override
    Optional<BorrowedArrays> arraysOfLastRanges() {
        return Optional.of(arrays);
    }

    @Override
    public void close() throws IOException {
        arrays.close();
        // Hadoop's streams may be closed twice, and a second close must not take the arrays from a batch that shares
        // them.
        arrays = new BorrowedArrays();
        super.close();
    }
}
