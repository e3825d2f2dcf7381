package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Outcome;
import dev.sparkwebgpu.kernels.expr.StrictOperation;
import dev.sparkwebgpu.kernels.expr.Value;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import java.util.List;
import java.util.stream.IntStream;

/** The expressions around a variance, which library/moments.wgsl explains. */
enum Moments implements StrictOperation {
    /** The operands are a group's count, then the binned sum of its values, then the binned sum of their squares. */
    MEAN,
    /** The sum of the squares of the differences from the mean. The operands are those of {@link #MEAN}. */
    DEVIATIONS;

    static final int SQUARE_BINS = 5;

    // With more values, the sums of bins and their products could overflow.
    private static final long MOST_VALUES = 1L << 34;

    /** The top bin of a double's square. A square near the ends of the range of doubles is flagged. */
    private static final WgslFunction SQUARE_TOP_BIN =
            WgslFunction.of("square_top_bin($0)").doubtIf(Flag.PRECISION, "!double_is_moderate($0)");
    /** The bin of a double's square that is {@code $1} below its top bin. */
    private static final WgslFunction SQUARE_BIN = WgslFunction.of("square_bin($0, $1)");

    static Expr squareTopBin(Expr value) {
        return Expr.of(SQUARE_TOP_BIN, Primitive.INT, value);
    }

    static List<Expr> squareBins(Expr value) {
        return IntStream.range(0, SQUARE_BINS)
                .mapToObj(below -> Expr.of(SQUARE_BIN, Primitive.INT, value, Constant.ofInt(below)))
                .toList();
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Object[] all = operands.toArray();
        Value count = operands.get(0);
        Value top = operands.get(1);
        Value topOfSquares = operands.get(2 + Summing.BINS);
        String total = emitter.let("moments_total($1, $2, $3, $4, $5, $6)", all);
        String result = this == MEAN
                ? emitter.let("moments_mean($0, $1, $2, $3)", count, top, total, topOfSquares)
                : emitter.let(
                        "moments_deviations($0, $1, $2, $3, $4)",
                        count,
                        top,
                        total,
                        topOfSquares,
                        emitter.let(
                                "moments_squares($0, $1, $2, $3, $4)",
                                operands.subList(3 + Summing.BINS, operands.size())
                                        .toArray()));
        return Outcome.of(result).doubtIf(Flag.OVERFLOW, emitter.let("$0 >= $1li", count, MOST_VALUES));
    }
}
