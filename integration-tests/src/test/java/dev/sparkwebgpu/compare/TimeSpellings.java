package dev.sparkwebgpu.compare;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded text that is, or nearly is, a timestamp or an interval. */
final class TimeSpellings {
    private static final List<String> BLANKS = List.of("", "", "", "", " ", "\t", "\0", "\177");
    private static final List<String> SIGNS = List.of("", "", "-", "+");
    private static final List<String> STRAY = List.of(" ", ".", "-", "+", ",", "0", "00", "\177", "é");
    // New York's clocks changed on the first two days.
    private static final List<String> DAYS =
            List.of("2024-03-10", "2024-11-03", "1582-10-10", "1969-12-31", "2100-02-29");

    private final Random random;

    TimeSpellings(long seed) {
        random = new Random(seed);
    }

    /** It has a date, and names no region. */
    String timestamp() {
        String local = date() + pick(List.of(" ", "T")) + field(random.nextBoolean() ? 3 : 24) + ":" + field(60) + ":"
                + field(60) + fraction();
        String text =
                switch (random.nextInt(8)) {
                    case 0 -> local.substring(0, random.nextInt(local.length()));
                    case 1 -> spoiled(local + offset());
                    case 2, 3 -> local + pick(BLANKS) + pick(List.of("", "", "UTC", "GMT", "UT")) + offset();
                    case 4 -> local + pick(List.of("Z", "z", " Z", " UTC", "GMT", "UT"));
                    default -> local;
                };
        return pick(BLANKS) + text + pick(BLANKS);
    }

    String unusualTimestamp() {
        return pick(List.of(
                "12:30",
                "T1",
                "T12:30:01Z",
                " T12",
                "TBD",
                "-1:30",
                "2024-01-01 00:00:00 Europe/Paris",
                "2024-01-01 00:00:00PST",
                "2024-01-01 00:00:00 GMT0",
                "2024-01-01 00:00:00 Mars/Olympus",
                "2024-01-01 00:00:00Z+01",
                "294247-01-10 04:00:54.775807",
                "294247-01-11",
                "-290308-12-22",
                "-290308-01-01"));
    }

    /** The fields of an interval, given the separator and the number of values of each field after the first. */
    String interval(String separators, List<Integer> sizes, boolean hasSeconds) {
        StringBuilder text = new StringBuilder(pick(SIGNS)).append(random.nextInt(1, 1 << random.nextInt(1, 26)));
        for (int at = 0; at < sizes.size(); at++) {
            text.append(separators.charAt(at))
                    .append(pick(List.of("%d", "%02d")).formatted(random.nextInt(sizes.get(at))));
        }
        return text + (hasSeconds && random.nextBoolean() ? "." + digits(random.nextInt(1, 10)) : "");
    }

    String spoiled(String text) {
        return new StringBuilder(text)
                .insert(random.nextInt(text.length() + 1), pick(STRAY))
                .toString();
    }

    private String date() {
        return switch (random.nextInt(4)) {
            case 0 -> pick(DAYS);
            case 1 ->
                pick(SIGNS) + pick(List.of("", "0", "1", "3", "00")) + digits(random.nextInt(3, 6)) + "-" + field(13)
                        + "-" + field(32);
            default -> random.nextInt(1850, 2100) + "-" + field(13) + "-" + field(32);
        };
    }

    private String fraction() {
        return random.nextBoolean() ? "" : "." + digits(random.nextInt(random.nextInt(8) == 0 ? 25 : 10));
    }

    private String offset() {
        String separator = pick(List.of(":", ":", ""));
        return pick(List.of("+", "-"))
                + field(19)
                + Stream.generate(() -> separator + (random.nextBoolean() ? "00" : field(60)))
                        .limit(random.nextInt(4))
                        .collect(Collectors.joining());
    }

    private String field(int most) {
        return (random.nextInt(60) == 0 ? "%03d" : random.nextInt(4) == 0 ? "%d" : "%02d")
                .formatted(random.nextInt(most + 1));
    }

    private String digits(int count) {
        return random.ints(count, 0, 10).mapToObj(Integer::toString).collect(Collectors.joining());
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
