package dev.sparkwebgpu.kernels.expr.regex;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * What takes the place of each match, parsed as {@link java.util.regex.Matcher#appendReplacement} parses it.
 *
 * @param items each a byte, or {@link #FIRST_GROUP} plus the number of a group
 */
record Replacement(List<Integer> items) {
    static final int FIRST_GROUP = 256;

    private static final Pattern GROUP = Pattern.compile("(\\d)|\\{(\\p{Alnum}+)}");

    static Replacement parse(String text, Parser.Parsed pattern) {
        Cursor cursor = new Cursor(text);
        List<Integer> items = new ArrayList<>();
        while (!cursor.isAtEnd()) {
            if (cursor.take("$")) {
                items.add(FIRST_GROUP + group(cursor, pattern));
                continue;
            }
            Refusal.REPLACEMENT.when(cursor.take("\\") && cursor.isAtEnd());
            for (byte unit : Character.toString(cursor.takeCodePoint()).getBytes(UTF_8)) {
                items.add(Byte.toUnsignedInt(unit));
            }
        }
        return new Replacement(items);
    }

    private static int group(Cursor cursor, Parser.Parsed pattern) {
        MatchResult token = cursor.take(GROUP);
        int number = -1;
        if (token != null) {
            number = token.group(1) == null
                    ? pattern.names().getOrDefault(token.group(2), -1)
                    : cursor.takeGroupNumber(Integer.parseInt(token.group(1)), pattern.groups());
        }
        Refusal.REPLACEMENT.when(number < 0 || number > pattern.groups());
        return number;
    }

    List<Integer> groups() {
        return items.stream()
                .filter(item -> item >= FIRST_GROUP)
                .map(item -> item - FIRST_GROUP)
                .toList();
    }
}
