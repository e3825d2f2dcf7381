package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ColumnIndexValidator;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * What a reader can tell of a Parquet file, apart from how its rows are cut into groups and pages.
 *
 * @param name its path within the table, without the job's id
 * @param statistics those of each column, over all row groups
 */
record WrittenFile(
        String name, String schema, Map<String, String> metadata, Map<String, String> statistics, List<String> rows) {
    static List<Path> filesIn(Path table) throws IOException {
        try (Stream<Path> files = Files.walk(table)) {
            return files.filter(file -> file.toString().endsWith(".parquet"))
                    .sorted()
                    .toList();
        }
    }

    static long bytesIn(Path table) throws IOException {
        return filesIn(table).stream().mapToLong(file -> file.toFile().length()).sum();
    }

    static ParquetMetadata footerOf(Path file) throws IOException {
        try (ParquetFileReader reader = ParquetFileReader.open(input(file))) {
            return reader.getFooter();
        }
    }

    /** Reads a table with Spark alone. It also asserts that each page has its checksum, and lies within its index's bounds. */
    static List<WrittenFile> allIn(Path table, Session session) throws IOException {
        List<WrittenFile> files = new ArrayList<>();
        for (Path file : filesIn(table)) {
            assertEquals(List.of(), ColumnIndexValidator.checkContractViolations(input(file)), file::toString);
            ParquetMetadata footer = footerOf(file);
            Result read = session.withoutPlugin(() -> session.query(() -> session.spark()
                    .read()
                    .option("parquet.page.verify-checksum.enabled", true)
                    .parquet(file.toString())));
            assertEquals("", read.message());
            files.add(new WrittenFile(
                    table.relativize(file).toString().replaceAll("\\w{8}(-\\w{4}){3}-\\w{12}", ""),
                    footer.getFileMetaData().getSchema().toString(),
                    footer.getFileMetaData().getKeyValueMetaData(),
                    statisticsOf(footer),
                    read.rows()));
        }
        return files;
    }

    private static Map<String, String> statisticsOf(ParquetMetadata footer) {
        Map<String, Statistics<?>> merged = new TreeMap<>();
        Map<String, String> texts = new TreeMap<>();
        Set<String> unbounded = new HashSet<>();
        for (BlockMetaData group : footer.getBlocks()) {
            for (ColumnChunkMetaData chunk : group.getColumns()) {
                String name = chunk.getPath().toDotString();
                Statistics<?> all =
                        merged.computeIfAbsent(name, key -> Statistics.createStats(chunk.getPrimitiveType()));
                all.mergeStatistics(chunk.getStatistics());
                // INT96 has no order.
                boolean hasBounds = chunk.getPrimitiveType().getPrimitiveTypeName() != PrimitiveTypeName.INT96;
                // A chunk has no bounds if they are very long, or if one is NaN.
                if (!hasBounds
                        || (!chunk.getStatistics().hasNonNullValue()
                                && chunk.getStatistics().getNumNulls() < chunk.getValueCount())) {
                    unbounded.add(name);
                }
                texts.put(name, chunk.getCodec() + ", " + (unbounded.contains(name) ? all.getNumNulls() : all));
            }
        }
        return texts;
    }

    void assertSameAs(WrittenFile sparks) {
        assertEquals(
                List.of(sparks.name, sparks.schema, sparks.metadata, sparks.rows.size()),
                List.of(name, schema, metadata, rows.size()));
        for (int row = 0; row < rows.size(); row++) {
            assertEquals(sparks.rows.get(row), rows.get(row), name + ", row " + row);
        }
        statistics.forEach((column, own) -> assertEquals(sparks.statistics.get(column), own, name + ", " + column));
    }

    private static InputFile input(Path file) throws IOException {
        return HadoopInputFile.fromPath(new org.apache.hadoop.fs.Path(file.toUri()), new Configuration());
    }
}
