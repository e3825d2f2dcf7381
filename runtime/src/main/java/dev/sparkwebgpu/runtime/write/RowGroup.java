package dev.sparkwebgpu.runtime.write;

import java.io.IOException;
import org.apache.parquet.hadoop.ParquetFileWriter;

/** The pages of a row group, which wait on the heap until it is full. */
sealed interface RowGroup permits DeviceRowGroup, HostRowGroup {
    long rows();

    long bytes();

    /** Writes the column chunks of a block that has been started. */
    void writeTo(ParquetFileWriter file) throws IOException;
}
