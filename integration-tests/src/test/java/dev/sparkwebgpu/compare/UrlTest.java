package dev.sparkwebgpu.compare;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** The functions of URLs. {@code -Dsparkwebgpu.rows=N} tries more values. */
class UrlTest {
    private static final int ROWS = Integer.getInteger("sparkwebgpu.rows", 3000);
    private static final StructType SCHEMA = StructType.fromDDL("url STRING");
    private static final List<String> PARTS =
            List.of("HOST", "PATH", "QUERY", "REF", "PROTOCOL", "FILE", "AUTHORITY", "USERINFO", "host");
    private static final List<String> MISTAKES = List.of(
            " ", "%", "%4", "%zz", ":", "/", "//", "?", "#", "@", ".", "-", "_", "+", "7", "é", "🦊", "\u00A0",
            "\u0085", "\u2003", "\u200B", "\u2028", "\u3000", "\u180E");

    private final Random random = new Random(Long.getLong("sparkwebgpu.seed", 1));

    @Test
    void partsAgreeWithSpark() {
        try (Session session = new Session()) {
            RowByRow comparison = new RowByRow(session, rows(ROWS, false), SCHEMA);
            comparison.check(Stream.concat(
                            PARTS.stream().map(part -> "'" + part + "'"),
                            Stream.of("'QUERY', 'k'", "'QUERY', 'k.'", "'QUERY', ''", "'HOST', 'k'"))
                    .map(operands -> "try_parse_url(url, " + operands + ")")
                    .toList());
            comparison.check(List.of("url_encode(url)", "url_decode(url_encode(url))"));
            comparison.assertAgreementWithoutDoubt(false);
        }
    }

    @Test
    void anyCharacterMayStandAnywhere() {
        try (Session session = new Session().set("spark.sql.ansi.enabled", false)) {
            RowByRow comparison = new RowByRow(session, rows(ROWS, true), SCHEMA);
            comparison.check(List.of("parse_url(url, 'HOST')", "parse_url(url, 'FILE')", "url_encode(url)"));
            comparison.check(List.of("try_url_decode(url)"));
            comparison.assertAgreement(false);
        }
    }

    @Test
    void underAnsiRulesBadUrlsAreHandedBack() {
        try (Session session = new Session().set("spark.sql.ansi.enabled", true)) {
            RowByRow comparison = new RowByRow(session, rows(ROWS / 16, false), SCHEMA);
            Stream.of(
                            "parse_url(url, 'HOST')",
                            "parse_url(url, 'QUERY', 'k')",
                            "parse_url(url, 'host')",
                            "url_decode(url)")
                    .forEach(call -> comparison.check(List.of(call)));
            comparison.assertAgreement(true);
        }
    }

    private List<Row> rows(int count, boolean anyAscii) {
        return Stream.generate(() -> RowFactory.create(random.nextInt(100) == 0 ? null : url(anyAscii)))
                .limit(count)
                .toList();
    }

    private String url(boolean anyAscii) {
        List<String> parts = List.of(
                pick("https://", "https://", "http://", "a+b-1.c://", "//", "file:", "mailto:", "", "1a://"),
                pick("", "", "", "ann@", "ann:p%20w@", "@"),
                Stream.generate(() -> random.nextBoolean()
                                ? pick("0", "007", "255", "256")
                                : pick("shop", "a-b", "x1", "1x", "9"))
                        .limit(random.nextInt(6))
                        .collect(Collectors.joining(".")),
                pick("", "", "", ".", ":", ":8080", ":2147483647", ":2147483648", ":00000000000080"),
                pick("", "/", "/view/12", "/a;b=c/%C3%A9+x", "/~é/(1)!"),
                pick("", "?", "?k=1", "?a=b&k=v+w&k=2", "?kk=1&k=&=e", "?a=/?[0]"),
                pick("", "", "#", "#top?/[1]"));
        String url = parts.stream()
                .map(part -> random.nextInt(12) > 0 ? part : damaged(part, anyAscii))
                .collect(Collectors.joining());
        // Brackets in an authority are for Spark to judge.
        return !anyAscii && url.matches("(?s).*//[^/?#]*[\\[\\]].*") ? url(false) : url;
    }

    private String damaged(String part, boolean anyAscii) {
        int at = random.nextInt(part.length() + 1);
        String mistake =
                anyAscii ? Character.toString(random.nextInt(128)) : MISTAKES.get(random.nextInt(MISTAKES.size()));
        return part.substring(0, at) + mistake + part.substring(Math.min(part.length(), at + random.nextInt(2)));
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
