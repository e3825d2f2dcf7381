package dev.sparkwebgpu.kernels.expr.function;

import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.WgslFunction;

/**
 * Exponentials, logarithms, trigonometry and the other functions of doubles. They give the results of {@link StrictMath},
 * except that the sine, the cosine and the tangent are nearer to the exact result, as HotSpot's are.
 */
public final class Mathematics {
    public static final WgslFunction EXP = formula("double_exp($0)", 35);
    public static final WgslFunction EXPM1 = formula("double_expm1($0)", 55);
    public static final WgslFunction LOG = formula("double_log($0)", 45).invalidIf("double_order($0) <= 0li");
    public static final WgslFunction LOG10 = formula("double_log10($0)", 55).invalidIf("double_order($0) <= 0li");
    public static final WgslFunction LOG1P =
            formula("double_log1p($0)", 50).invalidIf("double_is_negative($0) && double_abs($0) >= DOUBLE_ONE");
    public static final WgslFunction POW =
            formula("double_pow($0, $1)", 140).doubtIf(Flag.SUBNORMAL, "pow_may_flush($0, $1)");
    public static final WgslFunction SQUARE =
            WgslFunction.of("double_multiply($0, $0)").doubtIf(Flag.SUBNORMAL, "double_may_flush($0)");
    public static final WgslFunction CBRT = formula("double_cbrt($0)", 20);
    public static final WgslFunction HYPOT =
            formula("double_hypot($0, $1)", 30).doubtIf(Flag.SUBNORMAL, "double_may_flush($0) || double_may_flush($1)");

    public static final WgslFunction SIN = formula("double_sin($0)", 25);
    public static final WgslFunction COS = formula("double_cos($0)", 25);
    public static final WgslFunction TAN = formula("double_tan($0)", 40);
    public static final WgslFunction ASIN = formula("double_asin($0)", 45);
    public static final WgslFunction ACOS = formula("double_acos($0)", 45);
    public static final WgslFunction ATAN = formula("double_atan($0)", 35);
    public static final WgslFunction ATAN2 =
            formula("double_atan2($0, $1)", 40).doubtIf(Flag.SUBNORMAL, "double_may_flush($0) || double_may_flush($1)");

    public static final WgslFunction SINH = formula("double_sinh($0)", 100);
    public static final WgslFunction COSH = formula("double_cosh($0)", 100);
    public static final WgslFunction TANH = formula("double_tanh($0)", 60);
    public static final WgslFunction ATANH = formula("double_atanh($0)", 100);

    // A textbook formula is ln(x + sqrt(x^2 + 1)) or ln(x + sqrt(x^2 - 1)). A precise one avoids their cancellation.
    public static final WgslFunction TEXTBOOK_ASINH = formula("double_asinh_textbook($0)", 50);
    public static final WgslFunction TEXTBOOK_ACOSH = formula("double_acosh_textbook($0)", 50);
    public static final WgslFunction PRECISE_ASINH = formula("double_asinh_precise($0)", 110);
    public static final WgslFunction PRECISE_ACOSH = formula("double_acosh_precise($0)", 110);

    /** Java's division, which takes a divisor of zero, for a dividend that is zero or of moderate size. */
    public static final WgslFunction RATIO =
            WgslFunction.of("double_divide($0, $1)").doubtIf(Flag.SUBNORMAL, "double_may_flush($1)");

    public static final WgslFunction SIGNUM = WgslFunction.of("double_signum($0)");
    public static final WgslFunction RINT = formula("double_rint($0)", 4);

    /** Takes a value, the two bounds and a long count of buckets. */
    public static final WgslFunction WIDTH_BUCKET = formula("double_width_bucket($0, $1, $2, $3)", 12)
            .invalidIf("$3 <= 0li || $3 == 0x7FFFFFFFFFFFFFFFli || double_is_nan($0)"
                    + " || !double_is_finite($1) || !double_is_finite($2) || double_order($1) == double_order($2)")
            .doubtIf(Flag.SUBNORMAL, "double_may_flush($0) || double_may_flush($1) || double_may_flush($2)");

    /** Takes an int. The factorial of 21 is too large for a long. */
    public static final WgslFunction FACTORIAL = formula("factorial_i64($0)", 3).invalidIf("$0 < 0 || $0 > 20");

    private Mathematics() {}

    private static WgslFunction formula(String call, int codeSize) {
        return WgslFunction.of(call).withCodeSize(codeSize);
    }
}
