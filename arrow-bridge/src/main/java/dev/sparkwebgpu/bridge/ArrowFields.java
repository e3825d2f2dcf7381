package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** The Arrow type of each column type. */
final class ArrowFields {
    private ArrowFields() {}

    static Field of(String name, ColumnType type) {
        List<Field> children = new ArrayList<>();
        type.children().forEach(child -> children.add(of("c" + children.size(), child)));
        return new Field(name, FieldType.nullable(arrowType(type)), children);
    }

    static ArrowType arrowType(ColumnType type) {
        if (type instanceof FixedPoint decimal) {
            return new ArrowType.Decimal(decimal.precision(), decimal.scale(), decimal.bits());
        }
        if (!(type instanceof Primitive primitive)) {
            return type instanceof ListOf ? ArrowType.List.INSTANCE : ArrowType.Struct.INSTANCE;
        }
        return switch (primitive) {
            case BOOLEAN -> ArrowType.Bool.INSTANCE;
            case BYTE, SHORT, INT, LONG -> new ArrowType.Int(primitive.bits(), true);
            case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case DATE -> new ArrowType.Date(DateUnit.DAY);
            case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
            case TIMESTAMP_NTZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
            case MONTHS -> new ArrowType.Interval(IntervalUnit.YEAR_MONTH);
            case MICROSECONDS -> new ArrowType.Duration(TimeUnit.MICROSECOND);
            case STRING -> ArrowType.Utf8.INSTANCE;
            case BINARY -> ArrowType.Binary.INSTANCE;
        };
    }

    static boolean isText(ColumnType type) {
        return type instanceof ScalarType scalar && scalar.register() == Register.TEXT;
    }

    /** Whether the type's values are numbers of whole 32-bit words, which the device can pack and unpack. */
    static boolean isWords(ColumnType type) {
        return type instanceof ScalarType scalar && !isText(type) && scalar.bits() >= Integer.SIZE;
    }

    static boolean hasOffsets(ColumnType type) {
        return isText(type) || type instanceof ListOf;
    }

    /** The bytes of a column's values, or of its offsets if it has them. A struct has neither. */
    static long valueBytes(ColumnType type, int length) {
        if (hasOffsets(type)) {
            return (length + 1L) * Integer.BYTES;
        }
        return type instanceof ScalarType scalar ? Sizes.bytesOfBits((long) length * scalar.bits()) : 0;
    }
}
