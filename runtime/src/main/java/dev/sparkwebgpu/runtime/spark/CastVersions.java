package dev.sparkwebgpu.runtime.spark;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import scala.Option;

/** Where the versions of Spark differ about casts. */
public final class CastVersions {
    /** Whether a timestamp becomes a decimal exactly. In Spark 4.0 it becomes a double first. */
    public static final boolean TIMESTAMP_TO_DECIMAL_IS_EXACT = timestampToDecimalIsExact();

    /** Whether a timestamp that is too large for an integer wraps when ANSI rules are off. From Spark 4.0 on it gives null. */
    public static final boolean TIMESTAMP_TO_INTEGER_WRAPS = !SparkVersion.isAtLeast(4, 0);

    /** Whether any interval of seconds becomes a decimal. Spark 3.5 fails on one with 19 digits, whatever the target holds. */
    public static final boolean ANY_INTERVAL_FITS_A_DECIMAL = SparkVersion.isAtLeast(4, 0);

    private CastVersions() {}

    private static boolean timestampToDecimalIsExact() {
        long micros = 999_999_999_999_999_999L;
        Cast cast = new Cast(
                new Literal(micros, DataTypes.TimestampType), DataTypes.createDecimalType(19, 6), Option.apply("UTC"));
        return ((Decimal) cast.eval(InternalRow.empty())).toUnscaledLong() == micros;
    }
}
