package dev.sparkwebgpu.kernels.expr;

import java.util.Arrays;
import java.util.stream.Collectors;

/**
 * Why a kernel cannot answer for a row. Each is one bit in the lower half of the word that kernels report. The upper half holds {@link HostAnswer}'s requests.
 */
public enum Flag {
    ERROR(1, "a row may raise an error"),

    INVALID_UTF8(4, "text that is not valid UTF-8"),
    PRECISION(8, "a number with too many digits"),
    SUBNORMAL(16, "a subnormal double, which this device flushes to zero"),
    TOO_LONG(32, "a value that is too long to inspect"),
    BAD_VALUE(64, "a stored value that is out of range"),
    OVERFLOW(128, "a sum that may overflow"),
    MANY_MATCHES(256, "a row that fails a join's condition with too many rows of one key"),
    UNUSUAL_SPELLING(512, "a number or a date in an unusual spelling"),
    STEP_BUDGET(1024, "a regular expression that takes too many steps"),
    UNUSUAL_DOCUMENT(2048, "JSON or a URL in an unusual form"),
    UNUSUAL_CHARACTER(2, "a character that needs special treatment"),
    NO_KERNEL(4096, "an expression that has no kernel"),
    NEGATIVE_ZERO(8192, "a negative zero, whose place beside zero depends on Spark's hash table");

    /** The flags that concern only one expression's value, so that the host can settle them by evaluating it. */
    static final int DOUBTS = Arrays.stream(values()).mapToInt(Flag::bit).sum()
            & ~(ERROR.bit | BAD_VALUE.bit | OVERFLOW.bit | MANY_MATCHES.bit);

    /** One invocation walks a text byte by byte, so a longer one would stall its batch. */
    public static final int LONGEST_TEXT_BYTES = 256 << 10;

    private final int bit;
    private final String description;

    Flag(int bit, String description) {
        this.bit = bit;
        this.description = description;
    }

    public int bit() {
        return bit;
    }

    public String wgsl() {
        return bit + "u";
    }

    public static String describe(int flags) {
        if (HostAnswer.requestsIn(flags) != 0) {
            return "a row that needs an expression evaluated on the CPU";
        }
        return Arrays.stream(values())
                .filter(flag -> (flags & flag.bit) != 0)
                .map(flag -> flag.description)
                .collect(Collectors.joining("; "));
    }
}
