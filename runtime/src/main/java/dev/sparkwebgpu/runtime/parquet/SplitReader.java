package dev.sparkwebgpu.runtime.parquet;

import dev.sparkwebgpu.bridge.parquet.ColumnSource;
import dev.sparkwebgpu.bridge.parquet.PageCodecs;
import dev.sparkwebgpu.bridge.parquet.RowGroupReader;
import dev.sparkwebgpu.bridge.parquet.StoredColumn;
import dev.sparkwebgpu.bridge.parquet.UndecodableException;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.device.Timings;
import dev.sparkwebgpu.kernels.op.decode.EncodedBatch;
import dev.sparkwebgpu.kernels.op.decode.Leaf;
import dev.sparkwebgpu.runtime.column.Datums;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport$;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;

/**
 * Reads the row groups of one split of a file, with the same filters as Spark's reader. Both readers therefore return
 * the same rows, and Spark's can take over at any row.
 */
final class SplitReader implements AutoCloseable {
    private final ParquetFileReader file;
    private final RangeFetcher fetcher;
    private final Timings timings;
    private final PageCodecs codecs;
    private final List<Function<Function<StoredColumn, ColumnSource>, ColumnSource>> columns = new ArrayList<>();
    private final List<ColumnDescriptor> read = new ArrayList<>();
    private @Nullable RowGroupReader rowGroup;

    private SplitReader(ParquetFileReader file, RangeFetcher fetcher, PageCodecs codecs, Timings timings) {
        this.fetcher = fetcher;
        this.file = file;
        this.codecs = codecs;
        this.timings = timings;
    }

    /**
     * Throws {@link UndecodableException} for a file that only Spark can read. A broken file may cause any exception.
     */
    static SplitReader open(
            ParquetScan scan, Configuration conf, PartitionedFile split, boolean deviceDecompresses, Timings timings)
            throws IOException {
        if (!scan.sparksReader().isPlain(split)) {
            throw new UndecodableException("a file that has deletes, or is not Parquet");
        }
        FileStatus status = split.toPath().getFileSystem(conf).getFileStatus(split.toPath());
        CoalescingInputStream stream = ReaderApi.stream(status, conf);
        try {
            InputFile input = HadoopInputFile.fromStatus(status, conf);
            ParquetReadOptions.Builder options = HadoopReadOptions.builder(conf, split.toPath());
            ParquetReadOptions ofSchema = options.withMetadataFilter(ParquetMetadataConverter.SKIP_ROW_GROUPS)
                    .build();
            FileMetaData metadata =
                    ParquetFileReader.readFooter(input, ofSchema, stream).getFileMetaData();
            PageCodecs codecs = new PageCodecs(ofSchema.getCodecFactory(), deviceDecompresses);
            options.withRange(split.start(), split.start() + split.length()).withCodecFactory(codecs);

            if (metadata.getEncryptionType() != FileMetaData.EncryptionType.UNENCRYPTED) {
                throw new UndecodableException("encryption");
            }
            Function1<String, String> keys = metadata.getKeyValueMetaData()::get;
            RebaseSpec dates =
                    DataSourceUtils.datetimeRebaseSpec(keys, scan.calendars().datetimeMode());
            RebaseSpec int96 =
                    DataSourceUtils.int96RebaseSpec(keys, scan.calendars().int96Mode());
            predicate(scan.pushdown(), metadata.getSchema(), dates)
                    .ifPresent(predicate -> options.withRecordFilter(FilterCompat.get(predicate)));
            SplitReader reader =
                    new SplitReader(ReaderApi.reader(input, options, stream), stream.fetcher(), codecs, timings);
            reader.addStored(
                    scan,
                    conf,
                    new StoredColumns(
                            metadata.getSchema(),
                            new StoredFormats(
                                    rebase(dates),
                                    scan.calendars().plainInt96() ? rebase(int96) : StoredFormats.Rebase.LEGACY)));
            reader.addPartitionValues(scan.partitioning(), split.partitionValues());
            return reader;
        } catch (IOException | RuntimeException | LinkageError failure) {
            stream.close();
            throw failure;
        }
    }

    private static StoredFormats.Rebase rebase(RebaseSpec calendar) {
        return StoredFormats.Rebase.valueOf(calendar.mode().toString());
    }

    private static Optional<FilterPredicate> predicate(
            ParquetScan.Pushdown pushed, MessageType schema, RebaseSpec dates) {
        Object[] arguments = {
            schema,
            pushed.dates(),
            pushed.timestamps(),
            pushed.decimals(),
            pushed.strings(),
            pushed.inThreshold(),
            pushed.caseSensitive(),
            dates,
            Option.empty()
        };
        // Only Spark 4.3 has the last parameter, which is for variants.
        Constructor<?> constructor = ParquetFilters.class.getConstructors()[0];
        ParquetFilters filters;
        try {
            filters =
                    (ParquetFilters) constructor.newInstance(Arrays.copyOf(arguments, constructor.getParameterCount()));
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
        return pushed.filters().stream()
                .flatMap(filter -> Scala.optional(filters.createFilter(filter)).stream())
                .reduce(FilterApi::and);
    }

    /**
     * Adds the columns that come from the file. Spark's own code matches them, by name or by field id as configured.
     */
    private void addStored(ParquetScan scan, Configuration conf, StoredColumns stored) {
        MessageType matched = ParquetReadSupport$.MODULE$.getRequestedSchema(stored.file(), scan.stored(), conf, true);
        List<Type> present = new ArrayList<>();
        for (int index = 0; index < scan.stored().size(); index++) {
            StructField field = scan.stored().apply(index);
            if (stored.file().containsField(matched.getFieldName(index))) {
                present.add(matched.getType(index));
                for (StoredColumn column : stored.match(matched.getType(index), field.dataType())) {
                    read.add(column.descriptor());
                    columns.add(chunks -> chunks.apply(column));
                }
            } else if (field.getExistenceDefaultValue().isEmpty()
                    && scan.sparksReader().missingIsNull()) {
                Leaf.of(SparkTypes.carrier(field.dataType()), 0)
                        .forEach(leaf -> columns.add(chunks -> ColumnSource.ofNulls()));
            } else {
                throw new UndecodableException("the default value of " + field.name());
            }
        }
        if (Set.copyOf(read).size() < read.size()) {
            throw new UndecodableException("a column that is read twice");
        }
        file.setRequestedSchema(new MessageType(matched.getName(), present));
    }

    private void addPartitionValues(StructType partitioning, InternalRow values) {
        for (int index = 0; index < partitioning.size(); index++) {
            DataType type = partitioning.apply(index).dataType();
            ScalarType scalar = SparkTypes.scalar(type).orElseThrow();
            ColumnSource source = values.isNullAt(index)
                    ? ColumnSource.ofNulls()
                    : ColumnSource.ofConstant(scalar, Datums.of(values.get(index, type), scalar));
            columns.add(chunks -> source);
        }
    }

    /**
     * Estimates from the footer how many bytes a row takes on the device. A decoded value is counted as 16 bytes, the
     * widest.
     */
    double likelyBytesPerRow() {
        Set<ColumnPath> paths =
                read.stream().map(column -> ColumnPath.get(column.getPath())).collect(Collectors.toSet());
        long bytes = file.getRowGroups().stream()
                .flatMap(group -> group.getColumns().stream())
                .filter(chunk -> paths.contains(chunk.getPath()))
                .mapToLong(chunk -> chunk.getTotalUncompressedSize() + 2L * Long.BYTES * chunk.getValueCount())
                .sum();
        return (double) bytes / Math.max(file.getRecordCount(), 1)
                + 2.0 * Long.BYTES * (columns.size() - read.size())
                + 1;
    }

    /** Adds at most {@code mostRows} rows and returns their number, or 0 at the end. Adds no rows if it throws. */
    int addTo(EncodedBatch batch, int mostRows) throws IOException {
        while (rowGroup == null || rowGroup.rowsLeft() == 0) {
            rowGroup = null;
            PageReadStore pages;
            try (Timings.Section ignored = timings.start(Timings.Phase.READ)) {
                pages = file.readNextFilteredRowGroup();
            }
            if (pages == null) {
                return 0;
            }
            rowGroup = new RowGroupReader(
                    pages,
                    codecs,
                    chunks ->
                            columns.stream().map(column -> column.apply(chunks)).toList());
        }
        fetcher.arraysOfLastRanges().ifPresent(batch::mayShare);
        return rowGroup.addTo(batch, mostRows);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
