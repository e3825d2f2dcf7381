package dev.sparkwebgpu.kernels.expr.regex;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the members of a class by asking this JVM, so that its syntax and its version of Unicode are Spark's. */
final class CharacterClasses {
    // A class with none of these treats all characters beyond ASCII alike.
    private static final Pattern NEEDS_UNICODE = Pattern.compile("[^\\x00-\\x7F]|\\\\[pPhHvVxuN0c]|\\(\\?[uU]");
    private static final Recent<String, CharacterSet> MEMBERS = new Recent<>(CharacterClasses::scan);
    // Up to Java 18, a word boundary takes the letters and digits of all scripts for parts of words.
    private static final String WORD_CHARACTER =
            Pattern.compile("\\b").matcher("é").find() ? "[\\p{javaLetterOrDigit}_]" : "\\w";

    private CharacterClasses() {}

    /** The members of a class in brackets, or of an escape such as {@code \d}. */
    static CharacterSet of(String source, Modes modes) {
        return MEMBERS.get((modes.unicodeClasses() ? "(?U-u)" : "")
                + (modes.unicodeCase() ? "(?u)" : "")
                + (modes.ignoresCase() ? "(?i)" : "")
                + source);
    }

    static CharacterSet dot(Modes modes) {
        return of(
                modes.dotMatchesAll() ? "[\\s\\S]" : modes.unixLines() ? "[^\\n]" : "[^\\n\\r\\x85\\u2028\\u2029]",
                Modes.NONE);
    }

    static CharacterSet wordCharacters(Modes modes) {
        return of(modes.unicodeClasses() ? "(?U)\\w" : WORD_CHARACTER, Modes.NONE);
    }

    static CharacterSet lettersAndDigits() {
        return of("\\p{javaLetterOrDigit}", Modes.NONE);
    }

    static CharacterSet combiningMarks() {
        return of("\\p{Mn}", Modes.NONE);
    }

    /** What a character matches outside brackets. */
    static CharacterSet literal(int codePoint, Modes modes) {
        if (!modes.ignoresCase() || (!modes.unicodeCase() && codePoint >= CharacterSet.ASCII_END)) {
            return CharacterSet.of(codePoint);
        }
        if (!modes.unicodeCase()) {
            return CharacterSet.of(Character.toLowerCase(codePoint), Character.toUpperCase(codePoint));
        }
        int folded = fold(codePoint);
        CharacterSet alike = CharacterSet.of(IntStream.concat(
                        IntStream.of(folded), Arrays.stream(Folding.CHANGED).filter(other -> fold(other) == folded))
                .toArray());
        // Java folds a letter such as the sharp s within a run of literals, but not by itself.
        Refusal.CHARACTER.when(Character.toUpperCase(codePoint) == folded && !alike.equals(CharacterSet.of(codePoint)));
        return alike;
    }

    private static int fold(int codePoint) {
        return Character.toLowerCase(Character.toUpperCase(codePoint));
    }

    /** Loaded on first use. */
    private static final class Folding {
        static final int[] CHANGED = IntStream.range(0, CharacterSet.END)
                .filter(codePoint -> fold(codePoint) != codePoint)
                .toArray();

        private Folding() {}
    }

    private static CharacterSet scan(String source) {
        Pattern run = Pattern.compile(source + "+");
        List<Integer> bounds = new ArrayList<>();
        if (NEEDS_UNICODE.matcher(source).find()) {
            // In one text, the last high surrogate and the first low one would make a pair.
            addRanges(run, 0, Character.MIN_LOW_SURROGATE, bounds);
            addRanges(run, Character.MIN_LOW_SURROGATE, CharacterSet.END, bounds);
        } else {
            addRanges(run, 0, CharacterSet.ASCII_END + 1, bounds);
            bounds.replaceAll(bound -> bound > CharacterSet.ASCII_END ? CharacterSet.END : bound);
        }
        return new CharacterSet(bounds);
    }

    private static void addRanges(Pattern run, int first, int end, List<Integer> bounds) {
        StringBuilder all = new StringBuilder();
        for (int codePoint = first; codePoint < end; codePoint++) {
            all.appendCodePoint(codePoint);
        }
        String text = all.toString();
        Matcher matcher = run.matcher(text);
        while (matcher.find()) {
            int start = text.codePointAt(matcher.start());
            if (!bounds.isEmpty() && bounds.get(bounds.size() - 1) == start) {
                bounds.remove(bounds.size() - 1);
            } else {
                bounds.add(start);
            }
            bounds.add(text.codePointBefore(matcher.end()) + 1);
        }
    }
}
