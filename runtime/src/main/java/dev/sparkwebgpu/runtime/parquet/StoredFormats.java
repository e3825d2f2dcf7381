package dev.sparkwebgpu.runtime.parquet;

import dev.sparkwebgpu.kernels.op.decode.Format;
import dev.sparkwebgpu.runtime.spark.SparkVersion;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/**
 * Says how a file's scalars are read as Spark's types. Accepts a column's own type, and the wider ones that Spark reads it as.
 *
 * @param dates the rebase mode of dates and timestamps
 * @param int96 the same for INT96 timestamps
 */
record StoredFormats(Rebase dates, Rebase int96) {
    /** What Spark does with a value from before the calendars agree. */
    enum Rebase {
        CORRECTED,
        EXCEPTION,
        LEGACY;

        /** Under {@code EXCEPTION}, the default of Spark 3.5, such a value flags its batch, and Spark's reader raises the error. */
        Optional<Format> apply(Format format, UnaryOperator<Format> refusingOld) {
            return switch (this) {
                case CORRECTED -> Optional.of(format);
                case EXCEPTION -> Optional.of(refusingOld.apply(format));
                case LEGACY -> Optional.empty();
            };
        }
    }

    private static final int MOST_DECIMAL_BYTES = 16;
    // The digits that Spark wants before the point of a decimal that it reads from an integer.
    private static final int INT_DIGITS = 10;
    private static final int LONG_DIGITS = 20;

    Optional<Format> of(PrimitiveType stored, DataType type) {
        LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
        PrimitiveTypeName physical = stored.getPrimitiveTypeName();
        if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
            boolean isInteger = physical == PrimitiveTypeName.INT32 || physical == PrimitiveTypeName.INT64;
            return asDecimal(
                            new DecimalType(decimal.getPrecision(), decimal.getScale()),
                            type,
                            isInteger ? Format.SIGNED : Format.BIG_ENDIAN)
                    .filter(format -> physical != PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
                            || stored.getTypeLength() <= MOST_DECIMAL_BYTES);
        }
        if (meaning instanceof TimestampLogicalTypeAnnotation timestamp) {
            return when(
                            timestamp.getUnit() != LogicalTypeAnnotation.TimeUnit.NANOS,
                            timestamp.getUnit() == LogicalTypeAnnotation.TimeUnit.MILLIS
                                    ? Format.MILLISECONDS
                                    : Format.SIGNED)
                    .flatMap(format -> type instanceof TimestampType
                            ? dates.apply(format, Format::refusingOldMicroseconds)
                            : when(type instanceof TimestampNTZType && !timestamp.isAdjustedToUTC(), format));
        }
        if (meaning instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation integer) {
            return integer.isSigned()
                    ? asNumber(integerType(integer), type)
                    : when(
                            type.equals(integerType(integer)),
                            integer.getBitWidth() < Integer.SIZE ? Format.SIGNED : Format.UNSIGNED);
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
                                    meaning.equals(LogicalTypeAnnotation.dateType())
                                            && (type instanceof DateType
                                                    || (type instanceof TimestampNTZType
                                                            && SparkVersion.WIDENS_PARQUET_TYPES)),
                                    type instanceof DateType ? Format.SIGNED : Format.DAYS_AS_MICROSECONDS)
                            .flatMap(format -> dates.apply(format, Format::refusingOldDays));
        }
        return switch (physical) {
            case BOOLEAN -> when(type instanceof BooleanType, Format.INDEX);
            case INT32 ->
                when(type instanceof YearMonthIntervalType, Format.SIGNED)
                        .or(() -> asNumber(DataTypes.IntegerType, type));
            case INT64 ->
                when(type instanceof DayTimeIntervalType, Format.SIGNED).or(() -> asNumber(DataTypes.LongType, type));
            case FLOAT ->
                when(type instanceof FloatType, Format.SIGNED)
                        .or(() -> when(
                                type instanceof DoubleType && SparkVersion.WIDENS_PARQUET_TYPES,
                                Format.FLOAT_AS_DOUBLE));
            case DOUBLE -> when(type instanceof DoubleType, Format.SIGNED);
            case INT96 ->
                when(type instanceof TimestampType, Format.INT96)
                        .flatMap(format -> int96.apply(format, Format::refusingOldMicroseconds));
            case BINARY -> when(type instanceof StringType || type instanceof BinaryType, Format.TEXT);
            case FIXED_LEN_BYTE_ARRAY -> when(type instanceof BinaryType && stored.getTypeLength() > 0, Format.TEXT);
        };
    }

    private static Optional<Format> asNumber(DataType integer, DataType type) {
        if (!SparkVersion.WIDENS_PARQUET_TYPES) {
            return when(type.equals(integer), Format.SIGNED);
        }
        boolean isLong = integer instanceof LongType;
        if (type instanceof DecimalType) {
            return asDecimal(new DecimalType(isLong ? LONG_DIGITS : INT_DIGITS, 0), type, Format.SIGNED);
        }
        return type instanceof DoubleType
                ? when(!isLong, Format.INTEGER_AS_DOUBLE)
                : when(type instanceof IntegralType && type.defaultSize() >= integer.defaultSize(), Format.SIGNED);
    }

    /** A wider decimal has no fewer digits on either side of its point. */
    private static Optional<Format> asDecimal(DecimalType stored, DataType type, Format format) {
        return type instanceof DecimalType wider
                        && (SparkVersion.WIDENS_PARQUET_TYPES || wider.equals(stored))
                        && wider.scale() >= stored.scale()
                        && wider.precision() - wider.scale() >= stored.precision() - stored.scale()
                ? Optional.of(format.withDigits(wider.scale() - stored.scale()))
                : Optional.empty();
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
