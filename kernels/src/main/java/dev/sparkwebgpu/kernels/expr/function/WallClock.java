package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import dev.sparkwebgpu.kernels.expr.ZoneTable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.UnaryOperator;

/** Builds the expressions that need a time zone. A reading is a timestamp without one. UTC needs no table. */
public record WallClock(ZoneId zone) {
    // No zone has this offset, since offsets are whole seconds.
    private static final Expr NO_PREFERENCE = Constant.of(Primitive.LONG, Datum.of(1));

    /**
     * The reading, for use as an intermediate value. It raises no error, since Spark holds such readings in a wider
     * type.
     */
    public Expr reading(Expr instant) {
        return reading(instant, ErrorMode.LEGACY);
    }

    /** The reading, for use as a result. It can overflow. */
    public Expr storedReading(Expr instant) {
        return reading(instant, ErrorMode.ANSI);
    }

    public Expr date(Expr instant) {
        return Expr.of(Dates.DATE_OF_TIMESTAMP, Primitive.DATE, reading(instant));
    }

    /** The instant with this reading. If the reading occurred twice, gives the earlier instant. */
    public Expr instant(Expr reading) {
        return resolve(Zones.INSTANT, reading, NO_PREFERENCE);
    }

    /** Changes an instant's reading. If the new reading occurred twice, gives the instant that keeps the old offset. */
    public Expr adjusted(Expr instant, UnaryOperator<Expr> change) {
        return resolve(Zones.INSTANT, change.apply(reading(instant)), offset(instant));
    }

    public Expr startOfDay(Expr date) {
        return resolve(Zones.START_OF_DAY, midnight(date), NO_PREFERENCE);
    }

    /** The start of a day. If midnight occurred twice, gives the one with the same offset as {@code inOffsetOf}. */
    public Expr startOfDay(Expr date, Expr inOffsetOf) {
        return resolve(Zones.START_OF_DAY, midnight(date), offset(inOffsetOf));
    }

    private Expr reading(Expr instant, ErrorMode mode) {
        return isUtc()
                ? Conversion.retyped(instant, Primitive.TIMESTAMP_NTZ)
                : new Expr(Zones.READING, Primitive.TIMESTAMP_NTZ, mode, List.of(ZoneTable.of(zone), instant));
    }

    private Expr offset(Expr instant) {
        return Expr.of(Zones.OFFSET, Primitive.LONG, ZoneTable.of(zone), instant);
    }

    private Expr resolve(WgslFunction operation, Expr reading, Expr preferredOffset) {
        return isUtc()
                ? Conversion.retyped(reading, Primitive.TIMESTAMP)
                : Expr.of(operation, Primitive.TIMESTAMP, ZoneTable.of(zone), reading, preferredOffset);
    }

    private static Expr midnight(Expr date) {
        return Expr.of(Dates.MIDNIGHT, Primitive.TIMESTAMP_NTZ, date);
    }

    boolean isUtc() {
        return zone.normalized().equals(ZoneOffset.UTC);
    }
}
