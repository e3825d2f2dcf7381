package dev.sparkwebgpu.compare;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** Seeded text that is, or nearly is, a number or a date. */
final class Spellings {
    static final StructType SCHEMA = StructType.fromDDL("number string, day string, time string");

    private static final List<String> BLANKS = List.of("", "", "", "", " ", "  ", "\t", "\n", "\0", "\177");
    private static final List<String> SIGNS = List.of("", "", "", "-", "+");
    private static final List<String> STRAY =
            List.of(" ", ".", "-", "+", ",", "/", ":", "T", "x", "0", "€", "£", "\u00a0", "円");
    private static final List<String> WORDS = List.of(
            "",
            " ",
            "-",
            "+",
            ".",
            "-.",
            "N/A",
            "null",
            "NaN",
            "e",
            "1e",
            "1e+",
            "e1",
            "0e9",
            "0e-50",
            "0x1F",
            "1d",
            "today",
            "nan",
            "-nan",
            "-NaN",
            "+inf",
            "-INF",
            "Infinity",
            "-infinity",
            "infinit",
            "infinity1",
            "1.5F",
            "1e3d",
            "1dd",
            "d",
            "1.e2",
            ".e2",
            "-\0inf");

    private final Random random;

    Spellings(long seed) {
        random = new Random(seed);
    }

    List<Row> rows(int count) {
        return Stream.generate(() -> RowFactory.create(spoiled(number()), spoiled(date()), time()))
                .limit(count)
                .toList();
    }

    private String number() {
        String whole =
                switch (random.nextInt(4)) {
                    case 0 ->
                        BigInteger.ONE
                                .shiftLeft((Byte.SIZE << random.nextInt(4)) - random.nextInt(2))
                                .add(BigInteger.valueOf(random.nextInt(3) - 1))
                                .toString();
                    case 1 -> digits(random.nextInt(42));
                    default -> digits(random.nextInt(5));
                };
        String fraction = random.nextBoolean() ? "" : "." + digits(random.nextInt(random.nextInt(4) == 0 ? 42 : 5));
        boolean hasExponent = random.nextInt(6) == 0;
        return pick(SIGNS)
                + whole
                + fraction
                + (hasExponent
                        ? random.nextInt(1, 10) + pick(List.of("e", "E")) + pick(SIGNS) + random.nextInt(45)
                        : "");
    }

    private String date() {
        String year = random.nextInt(4) == 0
                ? pick(SIGNS) + digits(random.nextInt(6))
                : pick(List.of("1582", "1900", "1969", "2000", "2024", "2100"));
        return year
                + switch (random.nextInt(8)) {
                    case 0 -> "";
                    case 1 -> field(13);
                    case 2 -> "-02-" + random.nextInt(28, 31);
                    default -> field(13) + field(32) + pick(List.of("", "", "", " 12:30:00", "T", "T01:02:03Z", " BC"));
                };
    }

    /** Always with an unsigned year. In the 1987 of some zones, the clocks changed on these days. */
    private String time() {
        String time = "%s%s%02d:%02d:%02d"
                .formatted(
                        random.nextBoolean()
                                ? pick(List.of("1987-04-05", "1987-10-25"))
                                : digits(4) + field(13) + field(32),
                        pick(List.of(" ", " ", "T", "t")),
                        random.nextInt(random.nextBoolean() ? 4 : 25),
                        random.nextInt(61),
                        random.nextInt(61));
        return switch (random.nextInt(8)) {
            case 0 -> time.substring(0, random.nextInt(time.length()));
            case 1 ->
                new StringBuilder(time)
                        .insert(random.nextInt(4, time.length() + 1), pick(STRAY))
                        .toString();
            default -> time;
        };
    }

    private String field(int most) {
        return pick(List.of("-%02d", "-%02d", "-%02d", "-%d", "-%d", "-%03d")).formatted(random.nextInt(most + 1));
    }

    /** Runs of nines and zeros carry when they are rounded. */
    private String digits(int count) {
        String alphabet = pick(List.of("0123456789", "0123456789", "9", "0", "459", "001"));
        return Stream.generate(() -> String.valueOf(alphabet.charAt(random.nextInt(alphabet.length()))))
                .limit(count)
                .collect(Collectors.joining());
    }

    private String spoiled(String text) {
        return switch (random.nextInt(20)) {
            case 0 -> null;
            case 1 -> pick(WORDS);
            case 2, 3, 4 ->
                new StringBuilder(text)
                        .insert(random.nextInt(text.length() + 1), pick(STRAY))
                        .toString();
            default -> pick(BLANKS) + text + pick(BLANKS);
        };
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
