package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.kernels.expr.function.TimeFormatting;
import dev.sparkwebgpu.kernels.expr.function.TimeParsing;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** {@code -Dsparkwebgpu.patterns=N} tries more random patterns, and {@code -Dsparkwebgpu.seed=N} other ones. */
class TimePatternsTest {
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 1);
    private static final int PATTERNS = Integer.getInteger("sparkwebgpu.patterns", 40);
    private static final int ROWS = 200;
    private static final StructType TEXT = StructType.fromDDL("text string");
    private static final Pattern INNERMOST_SECTION = Pattern.compile("\\[[^\\[\\]]*]");
    private static final List<String> USUAL = List.of(
            "yyyy-MM-dd HH:mm:ss",
            "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
            "yyyy-MM-dd'T'HH:mm:ss[.SSSSSSSSS][XXX][X]",
            "yyyy-MM-dd[ HH[:mm[:ss[.SSS]]]]",
            "[yyyy-MM-dd][yyyy/MM/dd][d.M.y]",
            "dd/MMM/yyyy:HH:mm:ss Z",
            "M/d/yy h:mm a",
            "MMMM d, yyyy hh:mm:ss a",
            "MMM d HH:mm:ss",
            "yyyyMMddHHmmss",
            "yyyyDDD kk",
            "Hmm",
            "yyyy-MM",
            "yyyy年M月d日");
    private static final List<String> BETWEEN = List.of(
            "", "", "", "-", " ", ":", ".", "'T'", "'is'", "''", "'o''c'", "年", "1", "[", "]", "[", "]", "#", "'");
    private static final List<String> TYPOS = List.of(
            "", "", "0", "1", "3", "6", "9", "00", "24", "60", " ", "-", "+", ":", "z", "Z", "é", "ſ", "ı", "\0", "٣");

    private final Random random = new Random(SEED);

    @Test
    void timesAreWrittenAsSparkWritesThem() {
        List<String> everyLetter = List.of(
                "G GGGG y yy yyy yyyy yyyyyy",
                "y yy yyy yyyy yyyyy yyyyyy Q QQ QQQ QQQQ q qqqq M MM MMM MMMM L LLL LLLL d dd D DD DDD",
                "E EEEE a h hh K KK k kk H HH m mm s ss S SS SSSSSS SSSSSSS SSSSSSSSS",
                "X XX XXX XXXX XXXXX x xx xxx xxxx xxxxx Z ZZZZZ VV",
                "");
        try (Session session = new Session()) {
            for (String name : List.of("UTC", "Africa/Monrovia", "Europe/London", "-00:00:31")) {
                ZoneId zone = ZoneId.of(name);
                session.set("spark.sql.session.timeZone", name);
                RowByRow comparison = new RowByRow(session, new ClockChanges(SEED, zone).rows(2), ClockChanges.SCHEMA);
                List<String> patterns = new ArrayList<>(everyLetter);
                if (zone.getRules().isFixedOffset()) {
                    patterns.add("z zzzz O OOOO ZZZZ");
                }
                patterns.addAll(randomPatterns(
                        "GyQqMLdDEaHkKhmsSXxZVzOFYu",
                        pattern -> TimeFormatting.by(pattern, zone).isPresent(),
                        PATTERNS / 4));
                patterns.forEach(pattern -> comparison.check(List.of(call("date_format", "ts", pattern))));
                assertAll(name, () -> comparison.assertAgreementWithoutDoubt(false));
            }
        }
    }

    @Test
    void usualTextIsReadWithoutDoubtAndByOneKernel() {
        Set<Long> compilations = new HashSet<>();
        try (Session session = new Session().set("spark.sql.session.timeZone", "America/Sao_Paulo")) {
            for (String pattern : USUAL) {
                List<Row> rows = Stream.concat(
                                Stream.of(null, "", "n/a", "-", "0000-00-00 00:00:00", "2023-02-29 10:00:00", "José"),
                                Stream.generate(() -> written(pattern)).limit(ROWS))
                        .map(text -> RowFactory.create(text))
                        .toList();
                RowByRow comparison = new RowByRow(session, rows, TEXT);
                comparison.check(List.of(call("try_to_timestamp", "text", pattern)));
                assertAll(pattern, () -> comparison.assertAgreementWithoutDoubt(false));
                compilations.add(Session.device().compilations());
            }
        }
        assertEquals(1, compilations.size(), "a pattern compiled a kernel of its own");
    }

    @Test
    void damagedTextIsReadAsSparkReadsIt() {
        List<String> patterns = new ArrayList<>(USUAL);
        patterns.addAll(randomPatterns(
                "yyMMLddDaHHkKhmmsSXxZGE", pattern -> TimeParsing.steps(pattern).isPresent(), PATTERNS));
        try (Session session = new Session().set("spark.sql.ansi.enabled", false)) {
            for (String pattern : patterns) {
                session.set("spark.sql.session.timeZone", pick(List.of("UTC", "Australia/Lord_Howe")));
                String function = pick(List.of("to_timestamp", "to_timestamp", "to_timestamp_ntz", "unix_timestamp"));
                // Null rows keep the share of doubts low for the patterns that make most of their own text unusual.
                Stream<String> texts = Stream.concat(
                        Stream.generate(() -> damaged(written(pattern))).limit(ROWS),
                        Stream.<String>generate(() -> null).limit(10L * ROWS));
                RowByRow comparison = new RowByRow(
                        session, texts.map(text -> RowFactory.create(text)).toList(), TEXT);
                comparison.check(List.of(call(function, "text", pattern)));
                assertAll(pattern, () -> comparison.assertAgreement(false));
            }
        }
    }

    @Test
    void noCharacterThatJavaTakesForALetterGivesNull() {
        List<Row> rows = IntStream.range(' ', Character.MIN_SURROGATE)
                .filter(point -> point < 0x80
                        || Character.toString(point)
                                        .toUpperCase(Locale.ROOT)
                                        .toLowerCase(Locale.ROOT)
                                        .charAt(0)
                                < 0x80)
                .mapToObj(Character::toString)
                .map(letter -> RowFactory.create(letter + "2024"))
                .toList();
        try (Session session = new Session()) {
            RowByRow comparison = new RowByRow(session, rows, TEXT);
            comparison.check(List.of(call("try_to_timestamp", "text", "['i']['S']['k']['T']yyyy")));
            comparison.assertAgreement(false);
        }
    }

    @Test
    void patternsThatTheKernelsCannotFollowAreLeftToSpark() {
        for (String pattern :
                List.of("YYYY", "yyyyyyy", "MMMMM", "ddd", "F", "V", "'open", "]", "#", "z", "y".repeat(300))) {
            assertTrue(TimeFormatting.by(pattern, ZoneId.of("Europe/Paris")).isEmpty(), pattern);
            assertTrue(TimeParsing.steps(pattern).isEmpty(), pattern);
        }
        for (String pattern : List.of("E", "Q", "y G", "HH h", "MM D", "''", "'é'", "[[[[[d]]]]]", "S\nS")) {
            assertTrue(TimeParsing.steps(pattern).isEmpty(), pattern);
        }
    }

    private static String call(String function, String column, String pattern) {
        return "%s(%s, \"%s\")".formatted(function, column, pattern);
    }

    private List<String> randomPatterns(String letters, Predicate<String> isSupported, int count) {
        return Stream.generate(() -> Stream.generate(() -> pick(BETWEEN) + run(letters) + pick(BETWEEN))
                        .limit(random.nextInt(1, 8))
                        .collect(Collectors.joining()))
                // Short patterns are the likeliest to be valid, and would crowd out the others.
                .filter(pattern -> pattern.length() > 8 && isSupported.test(pattern))
                .limit(count)
                .toList();
    }

    private String run(String letters) {
        return Character.toString(letters.charAt(random.nextInt(letters.length())))
                .repeat(1 + random.nextInt(random.nextInt(4) == 0 ? 7 : 2));
    }

    /** A time in a pattern. Each optional section may be left out, and the case and the fraction's length vary. */
    private String written(String pattern) {
        String chosen = pattern.replace('y', 'u').replaceAll("S+", random.nextBoolean() ? "$0" : "S");
        if (!chosen.contains("'") || USUAL.contains(pattern)) {
            chosen = INNERMOST_SECTION.matcher(chosen).replaceAll(section -> random.nextBoolean() ? "$0" : "[]");
        }
        ZoneOffset offset =
                ZoneOffset.ofTotalSeconds(random.nextInt(-17, 18) * pick(List.of(0, 1, 60, 900, 3600, 3600, 3661)));
        ZonedDateTime time = Instant.ofEpochSecond(random.nextLong(-3_000_000_000L, 5_000_000_000L), random.nextInt())
                .atZone(offset);
        String text = DateTimeFormatter.ofPattern(chosen, Locale.US).format(time);
        return random.nextInt(4) == 0 ? text.toLowerCase(Locale.ROOT) : text;
    }

    private String damaged(String text) {
        StringBuilder damaged = new StringBuilder(text);
        for (int typos = random.nextInt(3); typos > 0; typos--) {
            int at = random.nextInt(damaged.length() + 1);
            String typo = random.nextInt(50) == 0 ? "9".repeat(random.nextInt(25)) : pick(TYPOS);
            damaged.replace(at, at + (random.nextBoolean() ? typo.length() : random.nextInt(3)), typo);
        }
        return damaged.toString();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
