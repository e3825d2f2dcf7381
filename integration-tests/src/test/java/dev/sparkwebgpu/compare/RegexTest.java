package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.kernels.expr.regex.Refusal;
import dev.sparkwebgpu.kernels.expr.regex.RegexProgram;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** Regular expressions. {@code -Dsparkwebgpu.patterns=N} tries more of them. */
class RegexTest {
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 1);
    private static final int PATTERNS = Integer.getInteger("sparkwebgpu.patterns", 200);
    private static final StructType SCHEMA = StructType.fromDDL("txt STRING, nth INT");

    @Test
    void randomPatternsAgreeWithSpark() {
        RandomRegexes regexes = new RandomRegexes(SEED);
        Random random = new Random(SEED);
        List<Row> rows = Stream.generate(() -> RowFactory.create(regexes.text(), random.nextInt(4)))
                .limit(64)
                .toList();
        try (Session session = new Session()) {
            RowByRow comparison = new RowByRow(session, rows, SCHEMA);
            for (int checked = 0; checked < PATTERNS; ) {
                String pattern = regexes.pattern();
                if (RegexProgram.of(pattern, 0).refusal().isPresent()) {
                    continue;
                }
                int groups = Pattern.compile(pattern).matcher("").groupCount();
                int group = groups == 0 ? 0 : 1 + random.nextInt(groups);
                int read = RegexProgram.of(pattern, group).refusal().isPresent() ? 0 : group;
                comparison.check(calls(checked++ % 6, "txt, r'" + pattern + "'", read, 1 + random.nextInt(3)));
            }
            comparison.assertAgreement(false);
        }
    }

    /** The calls are spread over patterns, so that the doubts of one function hide nothing of another. */
    private static List<String> calls(int kind, String operands, int group, int position) {
        return switch (kind) {
            case 0 ->
                List.of("regexp_extract(%s, %d)".formatted(operands, group), "regexp_instr(%s)".formatted(operands));
            case 1 ->
                List.of(
                        "regexp_count(%s)".formatted(operands),
                        "get(regexp_extract_all(%s, %d), nth)".formatted(operands, group));
            case 2 -> List.of("get(split(%s, nth), 1)".formatted(operands));
            case 3 -> List.of("regexp_replace(%s, '[$%d]', %d)".formatted(operands, group, position));
            default -> List.of("regexp_replace(%s, '<$0|$%d>')".formatted(operands, group));
        };
    }

    @Test
    void everydayPatternsNeedNoHelp() {
        List<Row> rows = Stream.of(
                        "https://shop7.example/view/1234?utm_source=search&s=7FA3C2",
                        "Mozilla/5.0 (Windows NT 10.0) AppleWebKit/537.36 Chrome/121.0.455",
                        "10.2.33.4 - ann [09/Mar/2024:12:00:01 +0100] \"GET /a/b.html?q=\\\"x\\\" HTTP/1.1\" 200 512",
                        "  José   <jose.b@mail.example> wrote 🦊🦊 on 2024-03-09:\r\nthe the end ",
                        "camelCaseWords, 一、二, 1234567.50",
                        "a long line of plain words that has no match for most of the patterns ".repeat(4),
                        "",
                        null)
                .map(text -> RowFactory.create(text, 1))
                .toList();
        try (Session session = new Session()) {
            RowByRow comparison = new RowByRow(session, rows, SCHEMA);
            Stream.of(
                            "(Chrome|Firefox)/([0-9]+)",
                            "([\\w.+-]+)@[\\w-]+(?:\\.[\\w-]+)+",
                            "^(\\S+) \\S+ \\S+ \\[([^]]+)] \"(?:[^\"\\\\]|\\\\.)*\" \\d{3}",
                            "\\b((?:\\d{1,3}\\.){3}\\d{1,3})\\b",
                            "(.*)wrote",
                            "(.*?)\\d{4}-\\d\\d",
                            "(^\\s+|\\s+$)",
                            "\\b(\\w+) \\1\\b",
                            "(?<=[a-z])([A-Z])",
                            "(\\d)(?=(?:\\d{3})+\\.)",
                            "([^\\p{L}\\p{N}]+)",
                            "(?i)(MOZILLA|get)")
                    .forEach(pattern -> comparison.check(
                            List.of("regexp_replace(txt, r'%s', 'a longer text around $1')".formatted(pattern))));
            comparison.check(List.of("txt RLIKE 'utm_source=(mail|search)'", "get(split(txt, '/'), 3)"));
            comparison.assertAgreementWithoutDoubt(false);
        }
    }

    @Test
    void patternsThatJavaTreatsSpeciallyAreRefused() {
        Map.of(
                        "(a", Refusal.INVALID,
                        "(?x)(a b)", Refusal.SYNTAX,
                        "(a){2}{3}", Refusal.SYNTAX,
                        "(\\uD83E)", Refusal.CHARACTER,
                        "(?iu)(ß)", Refusal.CHARACTER,
                        "(a\\1?)+", Refusal.REFERENCE,
                        "(?:(a)b)*", Refusal.CAPTURE,
                        "(a\\R)+", Refusal.LINE_BREAK,
                        "((ab){100}){100}", Refusal.SIZE,
                        "a", Refusal.GROUP)
                .forEach((pattern, refusal) -> assertEquals(
                        Optional.of(refusal), RegexProgram.of(pattern, 1).refusal(), pattern));
        for (String replacement : List.of("$", "$2", "\\", "${m}", "${n", "$x")) {
            assertTrue(RegexProgram.replacing("(?<n>a)", replacement).refusal().isPresent(), replacement);
        }
    }
}
