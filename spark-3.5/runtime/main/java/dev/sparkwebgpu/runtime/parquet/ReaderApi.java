package dev.sparkwebgpu.runtime.parquet;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** Opens the reader of Parquet 1.13, which reads each run of adjacent column chunks by itself. */
final class ReaderApi {
    private ReaderApi() {}

    static CoalescingInputStream stream(FileStatus status, Configuration conf) throws IOException {
        return new CoalescingInputStream(new RangeFetcher(status, conf));
    }

    static ParquetFileReader reader(InputFile file, ParquetReadOptions.Builder options, SeekableInputStream stream)
            throws IOException {
        InputFile opened = new InputFile() {
            @Override
            public long getLength() throws IOException {
                return file.getLength();
            }

            @Override
            public SeekableInputStream newStream() {
                return stream;
            }
        };
        return new ParquetFileReader(opened, options.build());
    }
}
