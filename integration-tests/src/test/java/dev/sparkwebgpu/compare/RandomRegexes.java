package dev.sparkwebgpu.compare;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded patterns and texts over a small alphabet, so that they often match. Some of the patterns are not valid. */
final class RandomRegexes {
    private static final List<String> PLAIN = words("a a a b b c . [ab] [^a] \\w");
    private static final List<String> UNUSUAL = words("""
            A 1 _ - , é É 一 🦊 k ] } \\. \\d \\D \\s \\S \\W \\h \\V \\n \\r \\R \\x61 \\x{1F98A} \\u00e9 \\uD83E\\uDD8A \\0141 \\cJ
            \\N{COMMA} \\Qa.\\E \\Q1\\E \\pL \\p{Lu} \\P{Alpha} \\p{IsLatin} []a] [^]b] [a-c&&[^b]] [\\s,-] [é-一] [^\\x00-\\x7F]
            [\\Q]\\Ea] [🦀-🦑a] [^\\u0000-\\uFFFF] [\\u0000-\\uFFFF] [[a][^\\w]] \\1 \\2 \\k<n>""");
    private static final List<String> ANCHORS = words("^ ^ $ $ \\b \\b \\B \\A \\z \\Z");
    private static final List<String> FLAGS = words("(?i) (?iu) (?m) (?m) (?s) (?d) (?md) (?U) (?-i) (?iU-u)");
    private static final List<String> OPENINGS = words("( ( ( ( ( ( (?: (?: (?<n> (?i: (?> (?= (?! (?<= (?<!");
    private static final List<String> QUANTIFIERS = words("* * + + ? ? {2} {0,1} {1,2} {2,} {0,3} {2,3} {0} {1}");
    private static final List<String> COMMON_CHARACTERS = words("a a a b b c");
    private static final List<String> CHARACTERS = List.of(
            "a",
            "b",
            "A",
            "B",
            "1",
            "_",
            "-",
            ",",
            ".",
            " ",
            " ",
            "\n",
            "\r",
            "\r\n",
            "\u0085",
            "\u2028",
            "é",
            "É",
            "一",
            "\u212A",
            "]",
            "\u0301",
            "\u0301\u0308");
    private static final List<String> RARE_CHARACTERS = List.of("🦊", "🦊", "𐐷", "\uDB40\uDD00");

    private final Random random;

    RandomRegexes(long seed) {
        random = new Random(seed);
    }

    private static List<String> words(String list) {
        return List.of(list.split("\\s+", -1));
    }

    String text() {
        int kind = random.nextInt(10);
        return Stream.generate(() -> kind == 0 && random.nextInt(3) == 0
                        ? pick(RARE_CHARACTERS)
                        : pick(kind < 4 || random.nextBoolean() ? COMMON_CHARACTERS : CHARACTERS))
                .limit(random.nextInt(11))
                .collect(Collectors.joining());
    }

    String pattern() {
        return (random.nextInt(4) == 0 ? pick(FLAGS) : "") + alternatives(random.nextInt(4));
    }

    private String alternatives(int depth) {
        return IntStream.range(0, random.nextInt(3) == 0 ? 2 + random.nextInt(2) : 1)
                .mapToObj(option -> sequence(depth))
                .collect(Collectors.joining("|"));
    }

    private String sequence(int depth) {
        return IntStream.range(0, random.nextInt(15) == 0 ? 0 : 1 + random.nextInt(depth == 0 ? 2 : 3))
                .mapToObj(item -> random.nextInt(40) == 0 ? pick(FLAGS) : item(depth))
                .collect(Collectors.joining());
    }

    private String item(int depth) {
        if (random.nextInt(9) == 0) {
            return pick(ANCHORS) + (random.nextInt(10) == 0 ? quantifier() : "");
        }
        String atom = depth > 0 && random.nextBoolean()
                ? pick(OPENINGS) + alternatives(random.nextInt(depth)) + ")"
                : pick(random.nextInt(3) == 0 ? UNUSUAL : PLAIN);
        return atom + (random.nextInt(5) < 2 ? quantifier() : "");
    }

    private String quantifier() {
        return pick(QUANTIFIERS) + pick(List.of("", "", "", "", "?", "?", "+"));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
