package dev.sparkwebgpu.runtime.parquet;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Serializable;
import java.nio.file.Files;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Iceberg's scan of a table that it reads through Hadoop. Columns are matched by their ids. Iceberg's own reader takes a file
 * that has deletes, or that lacks a column, since the value may then come from the table's metadata.
 *
 * <p>Iceberg skips files as usual. No row group within a file is skipped, because only Iceberg's reader knows its rules for that.
 */
public final class IcebergTable implements ParquetTable {
    private static final String PACKAGE = "org.apache.iceberg.";
    private static final String SCAN = PACKAGE + "spark.source.SparkBatchQueryScan";
    private static final String FILE_IO = PACKAGE + "hadoop.HadoopFileIO";
    // Iceberg keeps the greatest ids for columns of metadata.
    private static final int LEAST_RESERVED_ID = Integer.MAX_VALUE - 200;
    private static final String TASK = "task";
    private static final TreeNodeTag<Boolean> NEEDS_SKIPPING = new TreeNodeTag<>("webgpu.needsSkipping");
    private static final TreeNodeTag<Boolean> MATCHES = new TreeNodeTag<>("webgpu.plainIceberg");

    /** One of Iceberg's tasks, each of which reads a split, with the partition that it belongs to. */
    private record Task(InputPartition partition, Serializable task, boolean isPlain) implements Serializable {}

    private record Reader(PartitionReaderFactory readers, boolean columnar) implements OwnReader {
        @Override
        public scala.collection.Iterator<?> open(int partition, PartitionedFile split) {
            Task own = taskOf(split);
            Object task = own.isPlain
                    ? OtherLibrary.with(own.task, PACKAGE + "FileScanTask", "residual", everyRow(own.task))
                    : own.task;
            try {
                // A reader takes the partition's tasks as it opens, and each of Spark's tasks has its own copy of the
                // partition.
                FieldUtils.writeField(
                        own.partition,
                        "taskGroup",
                        ConstructorUtils.invokeConstructor(
                                OtherLibrary.classOf(own.task, PACKAGE + "BaseScanTaskGroup"), List.of(task)),
                        true);
            } catch (ReflectiveOperationException failure) {
                throw new IllegalStateException(failure);
            }
            return new BatchScanRows(readers, own.partition, columnar);
        }

        @Override
        public boolean isPlain(PartitionedFile split) {
            return taskOf(split).isPlain;
        }

        @Override
        public boolean missingIsNull() {
            return false;
        }

        private static Task taskOf(PartitionedFile split) {
            return (Task) split.otherConstantMetadataColumnValues().apply(TASK);
        }

        private static Object everyRow(Object task) {
            try {
                return MethodUtils.invokeStaticMethod(
                        OtherLibrary.classOf(task, PACKAGE + "expressions.Expressions"), "alwaysTrue");
            } catch (ReflectiveOperationException failure) {
                throw new IllegalStateException(failure);
            }
        }
    }

    /** Says that something could tell if a scan gave rows which its conditions let it skip. */
    public static void markNeedsSkipping(BatchScanExec scan) {
        scan.setTagValue(NEEDS_SKIPPING, true);
    }

    @Override
    public boolean matches(SparkPlan plan) {
        if (!(plan instanceof BatchScanExec exec
                && exec.scan() != null
                && exec.scan().getClass().getName().equals(SCAN))) {
            return false;
        }
        if (exec.getTagValue(MATCHES).isEmpty()) {
            exec.setTagValue(MATCHES, isPlain(exec));
        }
        return exec.getTagValue(MATCHES).get()
                && exec.getTagValue(NEEDS_SKIPPING).isEmpty();
    }

    private static boolean isPlain(BatchScanExec exec) {
        try {
            Class<?> partition = OtherLibrary.classOf(exec.scan(), PACKAGE + "spark.source.SparkInputPartition");
            return ioOf(exec).getClass().getName().equals(FILE_IO)
                    && configurationOf(exec).size() > 0
                    && FieldUtils.getField(partition, "taskGroup", true) != null
                    && exec.outputPartitioning() instanceof UnknownPartitioning
                    && Stream.of(stored(exec).fields())
                            .allMatch(field -> ParquetUtils.getFieldId(field) < LEAST_RESERVED_ID)
                    && ParquetScan.decodes(exec.schema(), new StructType(), Scala.map(Map.of()), exec.conf());
        } catch (IllegalStateException | ClassCastException otherVersion) {
            return false;
        }
    }

    private static Object ioOf(BatchScanExec exec) {
        return OtherLibrary.call(OtherLibrary.call(exec.scan(), "table"), "io");
    }

    private static Configuration configurationOf(BatchScanExec exec) {
        return (Configuration) OtherLibrary.call(ioOf(exec), "getConf");
    }

    private static StructType stored(BatchScanExec exec) {
        // Iceberg's build for Spark 3.5 has the second name.
        String columns = OtherLibrary.has(exec.scan().getClass(), "projection") ? "projection" : "expectedSchema";
        return (StructType)
                withIds(exec.schema(), OtherLibrary.call(OtherLibrary.call(exec.scan(), columns), "asStruct"));
    }

    /** Spark's type, with the id of each field of Iceberg's. */
    private static DataType withIds(DataType type, Object icebergs) {
        if (type instanceof ArrayType array) {
            return new ArrayType(withIds(array.elementType(), OtherLibrary.call(icebergs, "elementType")), true);
        }
        if (type instanceof MapType map) {
            return new MapType(
                    withIds(map.keyType(), OtherLibrary.call(icebergs, "keyType")),
                    withIds(map.valueType(), OtherLibrary.call(icebergs, "valueType")),
                    true);
        }
        if (!(type instanceof StructType struct)) {
            return type;
        }
        List<?> fields = (List<?>) OtherLibrary.call(icebergs, "fields");
        if (!fields.stream()
                .map(field -> OtherLibrary.call(field, "name"))
                .toList()
                .equals(List.of(struct.fieldNames()))) {
            throw new IllegalStateException("The scan's columns are not those of its projection");
        }
        return new StructType(IntStream.range(0, struct.size())
                .mapToObj(index -> new StructField(
                        struct.apply(index).name(),
                        withIds(struct.apply(index).dataType(), OtherLibrary.call(fields.get(index), "type")),
                        true,
                        new MetadataBuilder()
                                .putLong(ParquetUtils.FIELD_ID_METADATA_KEY(), (Integer)
                                        OtherLibrary.call(fields.get(index), "fieldId"))
                                .build()))
                .toArray(StructField[]::new));
    }

    @Override
    public Files filesOf(SparkPlan plan) {
        BatchScanExec exec = (BatchScanExec) plan;
        // The table's catalog may have its own credentials. Spark's settings in there are those of an earlier time.
        Map<String, String> options = new HashMap<>();
        configurationOf(exec).forEach(entry -> options.put(entry.getKey(), entry.getValue()));
        options.keySet().removeIf(key -> key.startsWith("spark."));
        options.putAll(Map.of(
                SQLConf.PARQUET_FIELD_ID_READ_ENABLED().key(),
                "true",
                SQLConf.IGNORE_MISSING_PARQUET_FIELD_ID().key(),
                "false",
                "datetimeRebaseMode",
                "CORRECTED",
                "int96RebaseMode",
                "EXCEPTION"));
        return new Files(
                exec.inputRDD(),
                partition -> BatchScanRows.inputsOf(partition).stream()
                        .flatMap(IcebergTable::splitsOf)
                        .toArray(PartitionedFile[]::new),
                new Reader(exec.readerFactory(), exec.supportsColumnar()),
                stored(exec),
                new StructType(),
                List.of(),
                Scala.map(options),
                false);
    }

    private static Stream<PartitionedFile> splitsOf(InputPartition partition) {
        return ((Collection<?>) OtherLibrary.call(OtherLibrary.call(partition, "taskGroup"), "tasks"))
                .stream().map(task -> {
                    Object file = OtherLibrary.call(task, "file");
                    boolean isPlain = !(Boolean) OtherLibrary.call(task, "isDataTask")
                            && OtherLibrary.call(file, "format").toString().equals("PARQUET")
                            && ((List<?>) OtherLibrary.call(task, "deletes")).isEmpty();
                    return new PartitionedFile(
                            InternalRow.empty(),
                            SparkPath.fromPathString(
                                    OtherLibrary.call(file, "path").toString()),
                            (Long) OtherLibrary.call(task, "start"),
                            (Long) OtherLibrary.call(task, "length"),
                            partition.preferredLocations(),
                            0,
                            (Long) OtherLibrary.call(file, "fileSizeInBytes"),
                            Scala.map(Map.of(TASK, new Task(partition, (Serializable) task, isPlain))));
                });
    }
}
