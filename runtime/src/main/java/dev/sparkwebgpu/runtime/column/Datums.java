package dev.sparkwebgpu.runtime.column;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Datum;
import java.math.RoundingMode;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;

/** Catalyst's scalar values in the form that kernels take. */
public final class Datums {
    private Datums() {}

    public static Datum of(Object value, ScalarType type) {
        if (type instanceof FixedPoint decimal) {
            return Datum.of(((Decimal) value)
                    .toJavaBigDecimal()
                    .setScale(decimal.scale(), RoundingMode.HALF_UP)
                    .unscaledValue());
        }
        return switch ((Primitive) type) {
            case BOOLEAN -> Datum.of((Boolean) value ? 1 : 0);
            case FLOAT -> Datum.of(Float.floatToRawIntBits((Float) value));
            case DOUBLE -> Datum.of(Double.doubleToRawLongBits((Double) value));
            case STRING -> Datum.of(((UTF8String) value).getBytes());
            case BINARY -> Datum.of((byte[]) value);
            default -> Datum.of(((Number) value).longValue());
        };
    }
}
