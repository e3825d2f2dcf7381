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

/** The expressions around a variance or a covariance, which library/moments.wgsl explains. */
enum Moments implements StrictOperation {
    /** The operands are a group's count, then the binned sum of its values, then the binned sum of their squares. */
    MEAN,
    /** The sum of the squares of the differences from the mean. The operands are those of {@link #MEAN}. */
    DEVIATIONS,
    /** The sum of the products of two values' differences from their means. The operands are those of each, and then the binned sum of the products. */
    CO_DEVIATIONS;

    static final int SQUARE_BINS = 5;

    // With more values, the sums of bins and their products could overflow.
    private static final long MOST_VALUES = 1L << 34;

    private static final int OPERANDS_PER_VALUE = 3 + Summing.BINS + SQUARE_BINS;

    /** The top bin of a product of doubles. One near the ends of their range is flagged. */
    private static final WgslFunction PRODUCT_TOP_BIN = WgslFunction.of("product_top_bin($0, $1)")
            .doubtIf(Flag.PRECISION, "!double_is_moderate($0) || !double_is_moderate($1)");

    /** The bin of a product that is {@code $2} below its top bin. */
    private static final WgslFunction PRODUCT_BIN = WgslFunction.of("product_bin($0, $1, $2)");

    static Expr productTopBin(Expr x, Expr y) {
        return Expr.of(PRODUCT_TOP_BIN, Primitive.INT, x, y);
    }

    static List<Expr> productBins(Expr x, Expr y) {
        return IntStream.range(0, SQUARE_BINS)
                .mapToObj(below -> Expr.of(PRODUCT_BIN, Primitive.INT, x, y, Constant.ofInt(below)))
                .toList();
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        String sums = sums(emitter, operands);
        String result =
                switch (this) {
                    case MEAN -> emitter.let("moments_mean($0)", sums);
                    case DEVIATIONS -> emitter.let("moments_deviations($0)", sums);
                    case CO_DEVIATIONS ->
                        emitter.let(
                                "moments_co_deviations($0, $1, $2, $3)",
                                sums,
                                sums(emitter, operands.subList(OPERANDS_PER_VALUE, operands.size())),
                                operands.get(2 * OPERANDS_PER_VALUE),
                                products(emitter, operands, 2 * OPERANDS_PER_VALUE + 1));
                };
        Outcome outcome =
                Outcome.of(result).doubtIf(Flag.OVERFLOW, emitter.let("$0 >= $1li", operands.get(0), MOST_VALUES));
        // With an infinity, Spark's covariance depends on the order of the rows.
        return this == CO_DEVIATIONS
                ? outcome.doubtIf(Flag.PRECISION, emitter.let("double_is_nan($0)", result))
                : outcome;
    }

    private static String sums(Emitter emitter, List<Value> operands) {
        return emitter.let(
                "Moments($0, $1, $2, $3, $4)",
                operands.get(0),
                operands.get(1),
                emitter.let("moments_total($1, $2, $3, $4, $5, $6)", operands.toArray()),
                operands.get(2 + Summing.BINS),
                products(emitter, operands, 3 + Summing.BINS));
    }

    private static String products(Emitter emitter, List<Value> operands, int first) {
        return emitter.let(
                "moments_products($0, $1, $2, $3, $4)",
                operands.subList(first, first + SQUARE_BINS).toArray());
    }
}
