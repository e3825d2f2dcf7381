package dev.sparkwebgpu.runtime.parquet;

import dev.sparkwebgpu.kernels.BorrowedArrays;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.functional.FutureIO;
import org.apache.spark.TaskContext;

/**
 * Reads ranges of one file. Hadoop's file system makes the requests, with its own retries and credentials.
 */
class RangeFetcher implements AutoCloseable {
    final FSDataInputStream file;
    private final long length;

    RangeFetcher(FileStatus status, Configuration conf) throws IOException {
        FileSystem system = status.getPath().getFileSystem(conf);
        length = status.getLen();
        // Pass the status, so that an object store needs no request to open the file.
        file = FutureIO.awaitFuture(system.openFile(status.getPath())
                .withFileStatus(status)
                .opt("fs.option.openfile.read.policy", "parquet, columnar, vector, random")
                .build());
    }

    long length() {
        return length;
    }

    void fetch(long offset, ByteBuffer target) throws IOException {
        count(offset, target.remaining());
        fill(offset, target);
    }

    /** Reads one range, into a buffer of its own. */
    ByteBuffer fetch(long offset, int bytes) throws IOException {
        count(offset, bytes);
        return fill(offset, ByteBuffer.allocate(bytes));
    }

    ByteBuffer fill(long offset, ByteBuffer target) throws IOException {
        file.readFully(offset, target.array(), target.arrayOffset(), target.remaining());
        return target;
    }

    /** The pooled arrays that hold the column chunks of the latest row group, if any do. */
    Optional<BorrowedArrays> arraysOfLastRanges() {
        return Optional.empty();
    }

    /** Checks a range, and adds it to the task's metrics. */
    void count(long offset, int bytes) throws EOFException {
        if (offset < 0 || bytes < 0 || offset > length - bytes) {
            throw new EOFException(bytes + " bytes at " + offset + " are not within the file's " + length);
        }
        TaskContext.get().taskMetrics().inputMetrics().incBytesRead(bytes);
    }

    @Override
    public void close() throws IOException {

        file.close();
    }
}
