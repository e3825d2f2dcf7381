package dev.sparkwebgpu.kernels.expr.regex;

/**
 * The inline flags that are in force.
 *
 * @param letters their letters, as in {@code (?im)}
 */
record Modes(String letters) {
    static final Modes NONE = new Modes("");

    /** Applies what stands between {@code (?} and the next colon or parenthesis. */
    Modes changedBy(String change) {
        String result = letters;
        boolean adds = true;
        // The flag U switches the flag u with it.
        for (String letter : change.replace("U", "Uu").split("", -1)) {
            adds &= !letter.equals("-");
            Refusal.SYNTAX.when(adds && (letter.equals("x") || letter.equals("c")));
            result = result.replace(letter, "") + (adds ? letter : "");
        }
        return new Modes(result);
    }

    boolean ignoresCase() {
        return letters.contains("i");
    }

    boolean unicodeCase() {
        return letters.contains("u");
    }

    boolean unicodeClasses() {
        return letters.contains("U");
    }

    boolean multiline() {
        return letters.contains("m");
    }

    boolean dotMatchesAll() {
        return letters.contains("s");
    }

    boolean unixLines() {
        return letters.contains("d");
    }
}
