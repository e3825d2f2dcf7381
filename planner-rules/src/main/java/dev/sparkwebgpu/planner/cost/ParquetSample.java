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
 * What one file's footer says of a table. A file's length alone does not tell many narrow rows from a few wide ones.
 *
 * @param columns by their names in lower case
 */
record ParquetSample(double rowsPerByte, Map<String, RowWidth> columns) {
    private static final int REMEMBERED = 1000;
    private static final Map<List<Object>, Optional<ParquetSample>> READ =
            Collections.synchronizedMap(new LRUMap<>(REMEMBERED));

    /** Empty for a file that has no rows or cannot be read. The scan will then say what is wrong with it. */
    static Optional<ParquetSample> of(FileStatus file, Supplier<Configuration> hadoop) {
        List<Object> key = List.of(file.getPath(), file.getLen(), file.getModificationTime());
        Optional<ParquetSample> known = READ.get(key);
        if (known == null) {
            known = read(file, hadoop.get());
            READ.put(key, known);
        }
        return known;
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
