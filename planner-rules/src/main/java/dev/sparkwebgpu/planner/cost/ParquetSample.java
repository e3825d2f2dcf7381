package dev.sparkwebgpu.planner.cost;

import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.collections4.map.LRUMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;

/**
 * The sizes of a table's rows, from the footer of one file. A file's length alone cannot tell many narrow rows from a
 * few wide ones.
 *
 * @param columns the width of each column, by its name in lower case
 */
record ParquetSample(double rowsPerByte, Map<String, RowWidth> columns) {
    private static final int MOST_CACHED = 1000;
    private static final Map<List<Object>, ParquetSample> CACHE =
            Collections.synchronizedMap(new LRUMap<>(MOST_CACHED));

    /** Returns empty for a file that has no rows or cannot be read. Reporting a broken file is left to the scan. */
    static Optional<ParquetSample> of(FileStatus file, Supplier<Configuration> hadoop) {
        List<Object> key = List.of(file.getPath(), file.getLen(), file.getModificationTime());
        return Optional.ofNullable(CACHE.get(key)).or(() -> {
            // A failure is not remembered, because the next read may succeed.
            Optional<ParquetSample> sample = read(file, hadoop.get());
            sample.ifPresent(known -> CACHE.put(key, known));
            return sample;
        });
    }

    private static Optional<ParquetSample> read(FileStatus file, Configuration hadoop) {
        try (ParquetFileReader reader = ParquetFileReader.open(HadoopInputFile.fromStatus(file, hadoop))) {
            double rows = reader.getRecordCount();
            Map<String, RowWidth> columns = new HashMap<>();
            for (BlockMetaData group : reader.getRowGroups()) {
                for (ColumnChunkMetaData chunk : group.getColumns()) {
                    columns.merge(
                            chunk.getPath().toArray()[0].toLowerCase(Locale.ROOT),
                            new RowWidth(chunk.getValueCount() / rows, chunk.getTotalUncompressedSize() / rows),
                            RowWidth::plus);
                }
            }
            return rows == 0 ? Optional.empty() : Optional.of(new ParquetSample(rows / file.getLen(), columns));
        } catch (IOException | RuntimeException unreadable) {
            return Optional.empty();
        }
    }
}
