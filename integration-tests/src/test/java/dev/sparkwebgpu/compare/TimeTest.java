package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -Dsparkwebgpu.zones=REGEX} tries other time zones, and {@code -Dsparkwebgpu.seed=N} other times. */
class TimeTest {
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 1);
    // A half-hour change, a skipped day, midnights that are skipped or come twice, a gap that spans midnight, offsets
    // with seconds, rules that have ended, and a summer time that is the standard one.
    private static final String ZONES = System.getProperty(
            "sparkwebgpu.zones", ".*/(Lord_Howe|Apia|Havana|Sao_Paulo|Toronto|Monrovia|Kathmandu|St_Johns|Dublin)");

    private static final List<String> IN_A_ZONE = List.of(
            "hour(ts)",
            "minute(ts)",
            "second(ts)",
            "extract(SECOND FROM ts)",
            "year(ts)",
            "dayofweek(ts)",
            "to_date(ts)",
            "cast(ts AS timestamp_ntz)",
            "cast(ntz AS timestamp)",
            "cast(day AS timestamp)",
            "unix_timestamp(day)",
            "date_trunc('minute', ts)",
            "date_trunc('HOUR', ts)",
            "date_trunc('day', ts)",
            "date_trunc('week', ts)",
            "date_trunc('month', ts)",
            "ts + span",
            "ts + months",
            "day - span",
            "ts - other",
            "months_between(ts, other + span, n > 0)",
            "try_make_timestamp(year(ntz), month(ntz), day(ntz), hour(ntz), minute(ntz), extract(SECOND FROM ntz))",
            "date_format(ts, 'y-MM-dd HH:mm:ss X XXX XXXXX x xxxx Z VV')",
            "from_utc_timestamp(ts, current_timezone())",
            "to_utc_timestamp(ts, current_timezone())");

    private static final List<String> IN_ANY_ZONE = List.of(
            "date_trunc('millisecond', ts)",
            "date_trunc('second', ts)",
            "date_trunc('microsecond', ts)",
            "date_trunc('quarter', ts)",
            "date_trunc('yy', ntz)",
            "trunc(ts, 'mm')",
            "add_months(ts, n)",
            "unix_timestamp(ts)",
            "to_unix_timestamp(ntz, 'no format')",
            "unix_seconds(ts)",
            "unix_millis(ts)",
            "timestamp_seconds(n)",
            "timestamp_millis(n)",
            "timestamp_micros(n)",
            "timestampadd(HOUR, n, ts)",
            "timestampadd(WEEK, n, ts)",
            "timestampadd(QUARTER, n, ntz)",
            "timestampdiff(MONTH, ts, other)",
            "timestampdiff(DAY, other, ts)",
            "timestampdiff(SECOND, other, ts)",
            "timestampdiff(YEAR, other, ts)",
            "months_between(day, ts + months)",
            "months_between(last_day(day), last_day(ts), false)",
            "try_make_timestamp_ntz(n * 7, n % 14, n % 33, n % 26, n % 62, n % 63)",
            "try_make_timestamp(2024, 2, 29, 23, 59, 60 + n % 3 / 1000000, 'Asia/Tehran')",
            "from_unixtime(unix_seconds(ts))",
            "next_day(day, 'tue')",
            "dayname(day)",
            "monthname(day)",
            "make_dt_interval(n, -n * 3, n % 70, n / 7)",
            "make_ym_interval(n, n % 20)",
            "hour(ntz)",
            "ntz - span",
            "ntz - months",
            "ntz - cast(other AS timestamp_ntz)",
            "day - to_date(ts)",
            "day - months",
            "day - cast(span AS interval day)",
            "ts + n * INTERVAL 90 MINUTES",
            "months * n",
            "span / nullif(n % 9, 0)",
            "months / nullif(bigint(n % 9), 0)",
            "abs(span - (ts - other))",
            "convert_timezone('Asia/Tehran', 'America/Los_Angeles', ntz)",
            "from_utc_timestamp(ts, '-3:30')",
            "extract(YEAR FROM months)",
            "extract(MONTH FROM months)",
            "extract(DAY FROM span)",
            "extract(HOUR FROM span)",
            "extract(MINUTE FROM span)",
            "extract(SECOND FROM span)",
            "cast(span AS bigint)",
            "try_cast(cast(span AS interval hour) AS tinyint)",
            "cast(cast(months AS interval year) AS int)");

    private static final List<String> CALENDAR_INTERVALS = List.of(
            "ts + INTERVAL '1 month -1 day 30 minutes'",
            "ts - INTERVAL '1 day'",
            "ntz + INTERVAL '13 months 2 days 1 second'",
            "day + INTERVAL '1 month 2 days'",
            "day - INTERVAL '1 year'");

    @Test
    void everyZoneAgreesWithSparkAndSharesItsKernels() {
        List<String> zones = new ArrayList<>(List.of("+05:45"));
        ZoneId.getAvailableZoneIds().stream()
                .filter(zone ->
                        zone.matches(ZONES) && !ZoneId.of(zone).normalized().equals(ZoneOffset.UTC))
                .sorted()
                .forEach(zones::add);
        Set<Long> compilations = new HashSet<>();
        try (Session session = new Session()) {
            for (int index = 0; index < zones.size(); index++) {
                session.set("spark.sql.ansi.enabled", index % 2 == 0);
                compare(session, zones.get(index), IN_A_ZONE, 8);
                compilations.add(Session.device().compilations());
            }
            compare(session, "UTC", IN_A_ZONE, 8);
        }
        assertEquals(1, compilations.size(), "a zone compiled kernels of its own");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void intervalsAndCountsAgreeWithSpark(boolean ansi) {
        try (Session session = new Session().set("spark.sql.ansi.enabled", ansi)) {
            compare(session, "America/Los_Angeles", IN_ANY_ZONE, 2);
            session.set("spark.sql.legacy.interval.enabled", true);
            compare(session, "America/Havana", CALENDAR_INTERVALS, 8);
            if (!ansi) {
                compare(session, "America/Havana", List.of("day + INTERVAL '1 day 23 hours 30 minutes'"), 2);
            }
        }
    }

    @Test
    void theEndsOfTheRangeGiveSparksValueOrAreHandedBack() {
        Random random = new Random(SEED);
        List<Row> rows = Stream.generate(() -> RowFactory.create(
                        extreme(random),
                        extreme(random),
                        LocalDateTime.ofInstant(extreme(random), ZoneOffset.UTC),
                        LocalDate.ofEpochDay(random.nextInt() >> random.nextInt(8)),
                        Duration.of(random.nextLong() >> random.nextInt(16), ChronoUnit.MICROS),
                        Period.ofMonths(random.nextInt() >> random.nextInt(24)),
                        random.nextInt() >> random.nextInt(32)))
                .limit(60)
                .toList();
        try (Session session = new Session().set("spark.sql.ansi.enabled", false)) {
            for (String zone : List.of("UTC", "Pacific/Apia")) {
                RowByRow comparison =
                        new RowByRow(session.set("spark.sql.session.timeZone", zone), rows, ClockChanges.SCHEMA);
                Stream.of(
                                "ts + span",
                                "ts + months",
                                "ts - other",
                                "date_trunc('day', ts)",
                                "cast(day AS timestamp)",
                                "months_between(ts, other)",
                                "make_timestamp(n % 300000, 1, 1, 0, 0, 0)",
                                "date_format(ts, 'yyyy-MM-dd HH:mm:ss.SSSSSS') || from_unixtime(unix_micros(other))",
                                "unix_date(next_day(day, 'SU')) || dayname(day) || monthname(day)",
                                "make_dt_interval(n, n, n, n)",
                                "make_ym_interval(n, n)",
                                "span * n",
                                "span / n",
                                "months / n")
                        .forEach(expression -> comparison.check(List.of(expression)));
                comparison.assertAgreement(true);
            }
        }
    }

    private static Instant extreme(Random random) {
        long micros = random.nextInt(8) == 0
                ? (random.nextBoolean() ? Long.MAX_VALUE : Long.MIN_VALUE)
                        ^ (random.nextLong() >>> random.nextInt(20, 64))
                : random.nextLong();
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    private static void compare(Session session, String zone, List<String> expressions, int rowsEach) {
        session.set("spark.sql.session.timeZone", zone);
        RowByRow comparison =
                new RowByRow(session, new ClockChanges(SEED, ZoneId.of(zone)).rows(rowsEach), ClockChanges.SCHEMA);
        comparison.check(expressions);
        assertAll(zone, () -> comparison.assertAgreementWithoutDoubt(false));
    }
}
