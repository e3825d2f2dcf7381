package dev.sparkwebgpu.kernels.expr.regex;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Reads the text of a pattern or of a replacement. */
final class Cursor {
    private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(?:Q(.*?)(?:\\\\E|\\z)|.)");

    private final String text;
    private int at;

    Cursor(String text) {
        this.text = text;
    }

    /** Java turns a quotation into escapes before it parses, so a quantifier after one takes just its last character. */
    static Cursor withoutQuotations(String pattern) {
        return new Cursor(ESCAPE.matcher(pattern)
                .replaceAll(escape ->
                        Matcher.quoteReplacement(escape.group(1) == null ? escape.group() : escaped(escape.group(1)))));
    }

    private static String escaped(String quoted) {
        // A first digit must not continue an escape before the quotation.
        return quoted.replaceAll("[\\x00-\\x7F&&\\P{Alnum}]", "\\\\$0").replaceFirst("^\\d", "\\\\x3$0");
    }

    boolean isAtEnd() {
        return at == text.length();
    }

    boolean sees(String prefix) {
        return text.startsWith(prefix, at);
    }

    boolean take(String prefix) {
        boolean seen = sees(prefix);
        at += seen ? prefix.length() : 0;
        return seen;
    }

    @Nullable
    MatchResult take(Pattern token) {
        Matcher matcher = token.matcher(text).region(at, text.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher;
    }

    int takeCodePoint() {
        int codePoint = text.codePointAt(at);
        at += Character.charCount(codePoint);
        return codePoint;
    }

    /** Takes the digits that follow a group's first, for as long as they name one of so many groups. */
    int takeGroupNumber(int firstDigit, int groups) {
        int number = firstDigit;
        while (!isAtEnd()) {
            int digit = text.charAt(at) - '0';
            if (digit < 0 || digit > 9 || number * 10 + digit > groups) {
                break;
            }
            number = number * 10 + digit;
            at++;
        }
        return number;
    }

    /** Takes a class in brackets, which is the shortest text from here that Java accepts as one. */
    String takeClass() {
        for (int end = text.indexOf(']', at); end >= 0; end = text.indexOf(']', end + 1)) {
            String source = text.substring(at, end + 1);
            // The flag admits the names of more properties.
            if (isValid("(?U)" + source) || isValid(source)) {
                at = end + 1;
                return source;
            }
        }
        throw new Refusal.RefusedException(Refusal.INVALID);
    }

    static boolean isValid(String pattern) {
        try {
            return Pattern.compile(pattern) != null;
        } catch (PatternSyntaxException invalid) {
            return false;
        }
    }
}
