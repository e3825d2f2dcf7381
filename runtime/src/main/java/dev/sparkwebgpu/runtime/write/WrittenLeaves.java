package dev.sparkwebgpu.runtime.write;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.op.encode.StoredLeaf;
import dev.sparkwebgpu.kernels.op.encode.StoredLeaf.Form;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Finds the leaves of Spark's columns in a batch, and how Spark's writer stores each. */
public final class WrittenLeaves {
    private final Iterator<ColumnDescriptor> stored;
    private final List<StoredLeaf> leaves = new ArrayList<>();
    private int columns;

    private WrittenLeaves(MessageType file) {
        stored = file.getColumns().iterator();
    }

    /** {@code file} is Spark's schema for the columns, which the batch has as their {@link SparkTypes#inputCarriers}. */
    static List<StoredLeaf> of(StructType columns, MessageType file) {
        WrittenLeaves found = new WrittenLeaves(file);
        for (StructField field : columns.fields()) {
            found.add(List.of(), field.dataType(), SparkTypes.inputCarrier(field.dataType()), field.nullable());
        }
        return found.leaves;
    }

    public static boolean supports(DataType type) {
        return SparkTypes.transparent(type)
                .filter(carrier -> depth(carrier) <= StoredLeaf.MOST_DEPTH)
                .isPresent();
    }

    private static int depth(ColumnType type) {
        return 1 + type.children().stream().mapToInt(WrittenLeaves::depth).max().orElse(0);
    }

    private void add(List<StoredLeaf.Node> above, DataType type, ColumnType carrier, boolean isOptional) {
        List<StoredLeaf.Node> path = new ArrayList<>(above);
        path.add(new StoredLeaf.Node(columns++, isOptional, carrier instanceof ListOf));
        if (type instanceof ArrayType array) {
            add(path, array.elementType(), carrier.children().get(0), array.containsNull());
        } else if (type instanceof MapType map) {
            StructType entry = new StructType()
                    .add("key", map.keyType(), false)
                    .add("value", map.valueType(), map.valueContainsNull());
            add(path, entry, carrier.children().get(0), false);
        } else if (type instanceof StructType struct) {
            for (int field = 0; field < struct.size(); field++) {
                add(
                        path,
                        struct.apply(field).dataType(),
                        carrier.children().get(field),
                        struct.apply(field).nullable());
            }
        } else {
            leaves.add(leaf(path, (ScalarType) carrier, stored.next()));
        }
    }

    private static StoredLeaf leaf(List<StoredLeaf.Node> path, ScalarType type, ColumnDescriptor column) {
        PrimitiveType stored = column.getPrimitiveType();
        boolean isMillis = stored.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation time
                && time.getUnit() == LogicalTypeAnnotation.TimeUnit.MILLIS;
        BiFunction<Form, Integer, StoredLeaf> as =
                (form, width) -> new StoredLeaf(path, type, form, width, earliest(type, form));
        StoredLeaf leaf =
                switch (stored.getPrimitiveTypeName()) {
                    case BOOLEAN -> as.apply(Form.BOOLEAN, Integer.BYTES);
                    case INT32 -> as.apply(Form.INTEGER, Integer.BYTES);
                    case INT64 -> as.apply(isMillis ? Form.MILLIS : Form.INTEGER, Long.BYTES);
                    case INT96 -> as.apply(Form.INT96, Long.BYTES + Integer.BYTES);
                    case FLOAT -> as.apply(Form.FLOATING, Float.BYTES);
                    case DOUBLE -> as.apply(Form.FLOATING, Double.BYTES);
                    case FIXED_LEN_BYTE_ARRAY -> as.apply(Form.BIG_ENDIAN, stored.getTypeLength());
                    case BINARY -> as.apply(Form.SIZED, 0);
                };
        if (leaf.mostDefinition() != column.getMaxDefinitionLevel()
                || leaf.mostRepetition() != column.getMaxRepetitionLevel()) {
            throw new IllegalStateException("Spark stores " + column + " with other levels than " + leaf);
        }
        return leaf;
    }

    /** Spark moves an earlier value to the old calendar, or refuses it, unless it is told to store it as it is. */
    private static long earliest(ScalarType type, Form form) {
        ConfigEntry<?> mode = form == Form.INT96
                ? SQLConf.PARQUET_INT96_REBASE_MODE_IN_WRITE()
                : SQLConf.PARQUET_REBASE_MODE_IN_WRITE();
        if (SQLConf.get().getConf(mode).toString().equals("CORRECTED")) {
            return Long.MIN_VALUE;
        }
        return type == Primitive.DATE
                ? RebaseDateTime.lastSwitchGregorianDay()
                : type == Primitive.TIMESTAMP ? RebaseDateTime.lastSwitchGregorianTs() : Long.MIN_VALUE;
    }
}
