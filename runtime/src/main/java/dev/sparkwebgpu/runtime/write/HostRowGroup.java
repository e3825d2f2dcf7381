package dev.sparkwebgpu.runtime.write;

import java.io.IOException;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;

/** A row group that Spark's and Parquet's own code encodes, for rows that the device does not. */
final class HostRowGroup implements RowGroup {
    private final ParquetWriteSupport rowWriter;
    private final ColumnChunkPageWriteStore pages;
    private final ColumnWriteStore columns;
    private final RecordConsumer consumer;
    private long rows;

    HostRowGroup(
            ParquetWriteSupport rowWriter,
            MessageType schema,
            ParquetProperties properties,
            BytesInputCompressor compressor) {
        this.rowWriter = rowWriter;
        pages = WriterApi.pageStore(compressor, schema, properties);
        columns = properties.newColumnWriteStore(schema, pages);
        consumer = new ColumnIOFactory().getColumnIO(schema).getRecordWriter(columns);
        rowWriter.prepareForWrite(consumer);
    }

    void add(InternalRow row) {
        rowWriter.write(row);
        rows++;
    }

    @Override
    public long rows() {
        return rows;
    }

    @Override
    public long bytes() {
        return columns.getBufferedSize();
    }

    @Override
    public void writeTo(ParquetFileWriter file) throws IOException {
        consumer.flush();
        columns.flush();
        pages.flushToFileWriter(file);
    }
}
