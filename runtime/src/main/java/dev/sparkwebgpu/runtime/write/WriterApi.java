package dev.sparkwebgpu.runtime.write;

import java.io.IOException;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;

/** Parquet's writer of one file. The build for Spark 3.5 has its own version of this class. */
final class WriterApi extends ParquetFileWriter {
    WriterApi(OutputFile file, MessageType schema, WriteOptions options) throws IOException {
        super(file, schema, Mode.CREATE, options.rowGroupBytes(), options.mostPadding(), null, options.properties());
    }

    static ColumnChunkPageWriteStore pageStore(
            BytesInputCompressor compressor, MessageType schema, ParquetProperties properties) {
        return new ColumnChunkPageWriteStore(
                compressor,
                schema,
                properties.getAllocator(),
                properties.getColumnIndexTruncateLength(),
                properties.getPageWriteChecksumEnabled());
    }
}
