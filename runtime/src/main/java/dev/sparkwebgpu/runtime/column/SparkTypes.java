package dev.sparkwebgpu.runtime.column;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.column.StructOf;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/** Maps Spark's data types to the device's column types. */
public final class SparkTypes {
    private static final Map<DataType, Primitive> PRIMITIVES = Map.ofEntries(
            Map.entry(DataTypes.BooleanType, Primitive.BOOLEAN),
            Map.entry(DataTypes.ByteType, Primitive.BYTE),
            Map.entry(DataTypes.ShortType, Primitive.SHORT),
            Map.entry(DataTypes.IntegerType, Primitive.INT),
            Map.entry(DataTypes.LongType, Primitive.LONG),
            Map.entry(DataTypes.FloatType, Primitive.FLOAT),
            Map.entry(DataTypes.DoubleType, Primitive.DOUBLE),
            Map.entry(DataTypes.DateType, Primitive.DATE),
            Map.entry(DataTypes.TimestampType, Primitive.TIMESTAMP),
            Map.entry(DataTypes.TimestampNTZType, Primitive.TIMESTAMP_NTZ),
            Map.entry(DataTypes.BinaryType, Primitive.BINARY));

    private SparkTypes() {}

    /** The type in which kernels can read the values. Empty for an {@linkplain #isOpaque opaque} type. */
    public static Optional<ColumnType> transparent(DataType type) {
        if (type instanceof ArrayType array) {
            return transparent(array.elementType()).map(ListOf::new);
        }
        if (type instanceof MapType map) {
            return transparent(map.keyType())
                    .flatMap(key -> transparent(map.valueType()).map(value -> ListOf.map(key, value)));
        }
        if (type instanceof StructType struct) {
            List<ColumnType> fields = Arrays.stream(struct.fields())
                    .flatMap(field -> transparent(field.dataType()).stream())
                    .toList();
            return fields.isEmpty() || fields.size() < struct.size()
                    ? Optional.empty()
                    : Optional.of(new StructOf(fields));
        }
        return scalar(type).map(ColumnType.class::cast);
    }

    public static Optional<ScalarType> scalar(DataType type) {
        if (type instanceof DecimalType decimal) {
            return decimal.scale() < 0
                    ? Optional.empty()
                    : Optional.of(new FixedPoint(decimal.precision(), decimal.scale()));
        }
        if (type instanceof YearMonthIntervalType) {
            return Optional.of(Primitive.MONTHS);
        }
        if (type instanceof DayTimeIntervalType) {
            return Optional.of(Primitive.MICROSECONDS);
        }
        // A string type equals StringType only if it has the default collation and no length limit.
        return DataTypes.StringType.equals(type)
                ? Optional.of(Primitive.STRING)
                : Optional.ofNullable(PRIMITIVES.get(type));
    }

    public static boolean areScalars(List<DataType> types) {
        return types.stream().allMatch(type -> scalar(type).isPresent());
    }

    /**
     * Whether kernels cannot read values of this type. Such a value passes through the device unread, as the bytes of
     * an {@code UnsafeRow} with one field.
     */
    public static boolean isOpaque(DataType type) {
        return transparent(type).isEmpty();
    }

    public static boolean hasFloat(DataType type) {
        return type.existsRecursively(part -> part instanceof FloatType || part instanceof DoubleType);
    }

    public static boolean hasMap(DataType type) {
        return type.existsRecursively(MapType.class::isInstance);
    }

    /** Whether Spark can read the type's column as an Arrow vector. A map's column is only a list to Arrow. */
    public static boolean isArrow(DataType type) {
        return !isOpaque(type) && !hasMap(type);
    }

    /** Whether a value holds an array or a map, so that the number of its parts varies. */
    public static boolean hasElements(DataType type) {
        return type.existsRecursively(part -> part instanceof ArrayType || part instanceof MapType);
    }

    public static ColumnType carrier(DataType type) {
        return transparent(type).orElse(Primitive.BINARY);
    }

    public static List<ColumnType> carriers(List<DataType> types) {
        return types.stream().map(SparkTypes::carrier).toList();
    }

    /**
     * The type in which a column is sent to the device. A short decimal is sent as its unscaled long, which is half the
     * size of Arrow's decimal.
     */
    public static ColumnType inputCarrier(DataType type) {
        return carrier(type) instanceof FixedPoint decimal && decimal.register() == Register.LONG
                ? Primitive.LONG
                : carrier(type);
    }

    public static List<ColumnType> inputCarriers(List<DataType> types) {
        return types.stream().map(SparkTypes::inputCarrier).toList();
    }
}
