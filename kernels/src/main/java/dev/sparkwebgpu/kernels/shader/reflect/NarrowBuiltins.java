package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Keeps 64-bit values from the built-ins that have no 64-bit form. The compiler accepts such a call, and then aborts
 * the process or returns garbage. Types are not inferred here, so a source that has 64-bit values must spell out a
 * 32-bit type at the start of the argument.
 */
public final class NarrowBuiltins {
    private static final Set<String> ON_BITS = words("countLeadingZeros countOneBits countTrailingZeros extractBits"
            + " firstLeadingBit firstTrailingBit insertBits reverseBits");
    private static final Set<String> ON_FLOATS = words(
            "acos acosh asin asinh atan atan2 atanh cos cosh degrees exp exp2 log log2 pow radians sin sinh tan tanh");
    private static final Pattern NARROW_TYPE = Pattern.compile("[iuf]32|vec[234][iuf]");

    private record Call(String name, int line) {}

    private NarrowBuiltins() {}

    /** Throws a {@link WgslException} for the first call whose argument could have 64 bits. */
    public static void check(String source) {
        Tokens tokens = new Tokens(source);
        Set<String> seen = new HashSet<>();
        Set<String> ownFunctions = new HashSet<>();
        List<Call> doubtful = new ArrayList<>();
        while (tokens.peek() != Token.END) {
            String word = tokens.peekWord();
            int line = tokens.line();
            if (tokens.peek() == Token.NUMBER) {
                seen.add(typeOfSuffix(tokens.expectNumber()));
                continue;
            }
            seen.add(word);
            tokens.advance();
            if (word.equals("fn")) {
                ownFunctions.add(tokens.peekWord());
            } else if ((ON_BITS.contains(word) || ON_FLOATS.contains(word))
                    && tokens.accept(Token.OPEN_PARENTHESIS)
                    && !NARROW_TYPE.matcher(tokens.peekWord()).matches()) {
                doubtful.add(new Call(word, line));
            }
        }
        for (Call call : doubtful) {
            boolean onBits = ON_BITS.contains(call.name());
            boolean hasWideValues = onBits ? seen.contains("i64") || seen.contains("u64") : seen.contains("f64");
            if (hasWideValues && !ownFunctions.contains(call.name())) {
                throw new WgslException(
                        call.line(),
                        "%1$s() has no 64-bit form. In a kernel with 64-bit %2$s, write %1$s(%3$s(x))"
                                .formatted(call.name(), onBits ? "integers" : "floats", onBits ? "u32" : "f32"));
            }
        }
    }

    private static String typeOfSuffix(String number) {
        return number.endsWith("li") ? "i64" : number.endsWith("lu") ? "u64" : number.endsWith("lf") ? "f64" : "";
    }

    private static Set<String> words(String text) {
        return Set.of(text.split(" "));
    }
}
