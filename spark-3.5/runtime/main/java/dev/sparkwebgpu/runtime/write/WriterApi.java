package dev.sparkwebgpu.runtime.write;

import java.io.Closeable;
import java.io.IOException;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;

/** The writer of Parquet 1.13, which by itself cannot close a file that it has not finished. */
final class WriterApi extends ParquetFileWriter implements Closeable {
    private final PositionOutputStream stream;
    private boolean isEnded;

    WriterApi(OutputFile file, MessageType schema, WriteOptions options) throws IOException {
        this(new Created(file, file.create(options.rowGroupBytes())), schema, options, options.properties());
    }

    private WriterApi(Created file, MessageType schema, WriteOptions options, ParquetProperties properties)
            throws IOException {
        super(
                file,
                schema,
                Mode.CREATE,
                options.rowGroupBytes(),
                options.mostPadding(),
                properties.getColumnIndexTruncateLength(),
                properties.getStatisticsTruncateLength(),
                properties.getPageWriteChecksumEnabled());
        stream = file.stream();
    }

    private record Created(OutputFile file, PositionOutputStream stream) implements OutputFile {
        @Override
        public PositionOutputStream create(long blockSize) {
            return stream;
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSize) {
            return stream;
        }

        @Override
        public boolean supportsBlockSize() {
            return file.supportsBlockSize();
        }

        @Override
        public long defaultBlockSize() {
            return file.defaultBlockSize();
        }
    }

    static ColumnChunkPageWriteStore pageStore(
            BytesInputCompressor compressor, MessageType schema, ParquetProperties properties) {
        return new ColumnChunkPageWriteStore(
                (CodecFactory.BytesCompressor) compressor,
                schema,
                properties.getAllocator(),
                properties.getColumnIndexTruncateLength(),
                properties.getPageWriteChecksumEnabled());
    }

    @Override
    public void close() throws IOException {
        if (!isEnded) {
            stream.close();
        }
    }

    @Override
    public void end(java.util.Map<String, String> metadata) throws IOException {
        super.end(metadata);
        isEnded = true;
    }
}
