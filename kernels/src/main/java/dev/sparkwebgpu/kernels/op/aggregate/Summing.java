package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;

/** The expressions around a sum. library/binned.wgsl explains those for floating point. */
public final class Summing {
    public static final int BINS = 4;

    // Enough that rounding each of 2^31 rows up to a unit takes at most a quarter of the room.
    private static final int MAGNITUDE_BITS = 34;

    private static final WgslFunction TOP_BIN = WgslFunction.of("double_top_bin($0)");
    /** The bin of a double that is {@code $1} below its top bin. */
    private static final WgslFunction BIN = WgslFunction.of("double_bin($0, $1)");
    /** The double nearest to a top bin's number and the sums of the bins. */
    private static final WgslFunction ROUNDED = WgslFunction.of("bins_to_double($0, $1, $2, $3, $4)");

    private Summing() {}

    public static Expr topBin(Expr value) {
        return Expr.of(TOP_BIN, Primitive.INT, value);
    }

    /** A double's bins, from its top one down. */
    public static List<Expr> bins(Expr value) {
        return IntStream.range(0, BINS)
                .mapToObj(below -> Expr.of(BIN, Primitive.INT, value, Constant.ofInt(below)))
                .toList();
    }

    /** {@code parts} is the number of the top bin, and then the sum of each bin. */
    public static Expr rounded(List<Expr> parts) {
        return new Expr(ROUNDED, Primitive.DOUBLE, ErrorMode.LEGACY, parts);
    }

    /**
     * An integer's magnitude, rounded up to coarse units. While the magnitudes add up to no more than {@link #mostUnits},
     * no order of adding the values can pass {@code bound}.
     */
    public static Expr magnitude(Expr value, BigInteger bound) {
        WgslFunction units =
                WgslFunction.of("big_units_above(" + asBig(value.type().register()) + ", u32($1))");
        return Expr.of(units, Primitive.LONG, value, Constant.ofInt(unitBits(bound)));
    }

    public static long mostUnits(BigInteger bound) {
        return bound.shiftRight(unitBits(bound)).longValueExact();
    }

    private static int unitBits(BigInteger bound) {
        return Math.max(bound.bitLength() - MAGNITUDE_BITS, 0);
    }

    private static String asBig(Register register) {
        return switch (register) {
            case BIG -> "$0";
            case LONG -> "big_of($0)";
            default -> "big_of(i64_of_i32($0))";
        };
    }
}
