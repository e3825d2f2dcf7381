package dev.sparkwebgpu.runtime.parquet;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** Opens Parquet's reader. The build for Spark 3.5, whose Parquet has no vectored reads, has its own version of this class. */
final class ReaderApi {
    private ReaderApi() {}

    static CoalescingInputStream stream(FileStatus status, Configuration conf) throws IOException {
        return new VectoredInputStream(new ParallelFetcher(status, conf));
    }

    static ParquetFileReader reader(InputFile file, ParquetReadOptions.Builder options, SeekableInputStream stream)
            throws IOException {
        return new ParquetFileReader(file, options.withUseHadoopVectoredIo(true).build(), stream);
    }
}
