package dev.sparkwebgpu.runtime.parquet;

import dev.sparkwebgpu.bridge.parquet.StoredColumn;
import dev.sparkwebgpu.bridge.parquet.UndecodableException;
import dev.sparkwebgpu.kernels.op.decode.Format;
import dev.sparkwebgpu.kernels.op.decode.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/**
 * Matches a file's columns with the types that a query reads them as. Accepts only a column's own type, and throws
 * {@link UndecodableException} for any other, such as a widened type.
 *
 * @param modernDates whether dates and timestamps are in the proleptic Gregorian calendar, and so need no rebasing
 * @param modernInt96 whether the same holds for INT96 timestamps, and they are in UTC
 */
record StoredColumns(MessageType file, boolean modernDates, boolean modernInt96) {
    private static final int MOST_DECIMAL_BYTES = 16;

    StoredColumn match(Type field, DataType type) {
        List<Level> levels = new ArrayList<>();
        List<String> path = new ArrayList<>(List.of(field.getName()));
        Type leaf = field;
        DataType leafType = type;
        if (type instanceof ArrayType array) {
            leaf = repeatedPartOf(field);
            path.add(leaf.getName());
            if (!leaf.isPrimitive()) {
                leaf = leaf.asGroupType().getType(0);
                path.add(leaf.getName());
            }
            leafType = array.elementType();
            if (field.isRepetition(Type.Repetition.OPTIONAL)) {
                levels.add(Level.NULL_LIST);
            }
            levels.add(Level.EMPTY_LIST);
        }
        if (leaf.isRepetition(Type.Repetition.OPTIONAL)) {
            levels.add(Level.NULL_VALUE);
        }
        levels.add(Level.VALUE);
        Optional<Format> format = leaf.isPrimitive() ? format(leaf.asPrimitiveType(), leafType) : Optional.empty();
        String[] names = path.toArray(String[]::new);
        if (format.isEmpty() || file.getMaxRepetitionLevel(names) != (type instanceof ArrayType ? 1 : 0)) {
            throw new UndecodableException(field + " as " + type.catalogString());
        }
        return new StoredColumn(file.getColumnDescription(names), format.get(), List.copyOf(levels));
    }

    /**
     * Returns the repeated field of a list. Accepts only the forms that Spark writes, because older writers' forms have
     * rules of their own.
     */
    private static Type repeatedPartOf(Type field) {
        if (LogicalTypeAnnotation.listType().equals(field.getLogicalTypeAnnotation())
                && !field.isRepetition(Type.Repetition.REPEATED)
                && field.asGroupType().getFieldCount() == 1) {
            Type repeated = field.asGroupType().getType(0);
            boolean isKnown = repeated.isPrimitive()
                    || (repeated.asGroupType().getFieldCount() == 1
                            && List.of("list", "bag").contains(repeated.getName()));
            if (isKnown && repeated.isRepetition(Type.Repetition.REPEATED)) {
                return repeated;
            }
        }
        throw new UndecodableException("the form of the list " + field.getName());
    }

    private Optional<Format> format(PrimitiveType stored, DataType type) {
        LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
        PrimitiveTypeName physical = stored.getPrimitiveTypeName();
        if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
            boolean isInteger = physical == PrimitiveTypeName.INT32 || physical == PrimitiveTypeName.INT64;
            return when(
                    type.equals(new DecimalType(decimal.getPrecision(), decimal.getScale()))
                            && (physical != PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
                                    || stored.getTypeLength() <= MOST_DECIMAL_BYTES),
                    isInteger ? Format.SIGNED : Format.BIG_ENDIAN);
        }
        if (meaning instanceof TimestampLogicalTypeAnnotation timestamp) {
            return when(
                    timestamp.getUnit() != LogicalTypeAnnotation.TimeUnit.NANOS
                            && (type instanceof TimestampType
                                    ? modernDates
                                    : type instanceof TimestampNTZType && !timestamp.isAdjustedToUTC()),
                    timestamp.getUnit() == LogicalTypeAnnotation.TimeUnit.MILLIS ? Format.MILLISECONDS : Format.SIGNED);
        }
        if (meaning instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation integer) {
            return when(
                    type.equals(integerType(integer)),
                    integer.isSigned() || integer.getBitWidth() < Integer.SIZE ? Format.SIGNED : Format.UNSIGNED);
        }
        if (meaning != null) {
            boolean isText = List.of(
                            LogicalTypeAnnotation.stringType(),
                            LogicalTypeAnnotation.enumType(),
                            LogicalTypeAnnotation.jsonType())
                    .contains(meaning);
            return isText
                    ? when(type instanceof StringType || type instanceof BinaryType, Format.TEXT)
                    : when(
                            meaning.equals(LogicalTypeAnnotation.dateType()) && type instanceof DateType && modernDates,
                            Format.SIGNED);
        }
        return switch (physical) {
            case BOOLEAN -> when(type instanceof BooleanType, Format.INDEX);
            case INT32 -> when(type instanceof IntegerType || type instanceof YearMonthIntervalType, Format.SIGNED);
            case INT64 -> when(type instanceof LongType || type instanceof DayTimeIntervalType, Format.SIGNED);
            case FLOAT -> when(type instanceof FloatType, Format.SIGNED);
            case DOUBLE -> when(type instanceof DoubleType, Format.SIGNED);
            case INT96 -> when(type instanceof TimestampType && modernInt96, Format.INT96);
            case BINARY -> when(type instanceof StringType || type instanceof BinaryType, Format.TEXT);
            case FIXED_LEN_BYTE_ARRAY -> when(type instanceof BinaryType && stored.getTypeLength() > 0, Format.TEXT);
        };
    }

    /** An unsigned integer is read as the next wider type. */
    private static DataType integerType(LogicalTypeAnnotation.IntLogicalTypeAnnotation integer) {
        return switch (integer.getBitWidth() * (integer.isSigned() ? 1 : 2)) {
            case Byte.SIZE -> DataTypes.ByteType;
            case Short.SIZE -> DataTypes.ShortType;
            case Integer.SIZE -> DataTypes.IntegerType;
            case Long.SIZE -> DataTypes.LongType;
            default -> new DecimalType(20, 0);
        };
    }

    private static Optional<Format> when(boolean matches, Format format) {
        return matches ? Optional.of(format) : Optional.empty();
    }
}
