package dev.sparkwebgpu.compare;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Casts to and from timestamps and intervals. {@code -Dsparkwebgpu.rows=N} tries more values. */
class TimeCastTest {
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 1);
    private static final int ROWS = Integer.getInteger("sparkwebgpu.rows", 1000);
    private static final StructType TEXT = StructType.fromDDL("text string");

    private record IntervalType(String fields, String separators, List<Integer> sizes) {}

    private static final List<IntervalType> INTERVALS = List.of(
            new IntervalType("YEAR", "", List.of()),
            new IntervalType("YEAR TO MONTH", "-", List.of(12)),
            new IntervalType("MONTH", "", List.of()),
            new IntervalType("DAY TO HOUR", " ", List.of(24)),
            new IntervalType("DAY TO SECOND", " ::", List.of(24, 60, 60)),
            new IntervalType("HOUR TO MINUTE", ":", List.of(60)),
            new IntervalType("MINUTE TO SECOND", ":", List.of(60)),
            new IntervalType("SECOND", "", List.of()));

    private final Session session = new Session().set("spark.sql.session.timeZone", "America/New_York");
    private final TimeSpellings spellings = new TimeSpellings(SEED);

    @AfterEach
    void closeSession() {
        session.close();
    }

    @Test
    void isoTimestampsAreReadAndWrittenWithoutDoubt() {
        session.set("spark.sql.ansi.enabled", false);
        RowByRow comparison = ofText(Stream.generate(spellings::timestamp).limit(10L * ROWS));
        comparison.check(List.of("to_timestamp(text)", "string(try_cast(text AS timestamp_ntz))"));
        comparison.assertAgreementWithoutDoubt(false);
    }

    @Test
    void otherTimestampsAreReadRightOrHandedBack() {
        RowByRow comparison = ofText(Stream.concat(
                Stream.generate(spellings::timestamp).limit(ROWS / 2),
                Stream.generate(spellings::unusualTimestamp).limit(ROWS / 25)));
        comparison.check(List.of("try_cast(text AS timestamp)"));
        comparison.check(List.of("try_cast(text AS timestamp_ntz)"));
        comparison.assertAgreement(false);
    }

    @Test
    void intervalsAreReadRightOrHandedBack() {
        for (IntervalType type : INTERVALS) {
            List<String> usual = Stream.generate(() -> spellings.interval(
                            type.separators(), type.sizes(), type.fields().endsWith("SECOND")))
                    .limit(ROWS / 5)
                    .toList();
            List<String> literals = usual.stream()
                    .map(text -> " INTERVAL '" + text + "' " + type.fields())
                    .toList();
            List<String> cast = List.of("try_cast(text AS INTERVAL " + type.fields() + ")");
            RowByRow comparison = ofText(Stream.concat(usual.stream(), literals.stream()));
            comparison.check(cast);
            comparison.assertAgreementWithoutDoubt(false);
            Stream<String> odd = Stream.concat(
                    Stream.of("-0.5", "-0:00.5", "0000000001", "178956970", "178956970-8", "1-12", "1 24", "1:60"),
                    usual.stream().limit(ROWS / 50).map(spellings::spoiled));
            comparison =
                    ofText(Stream.of(usual.stream(), literals.stream(), odd).flatMap(texts -> texts));
            comparison.check(cast);
            comparison.assertAgreement(false);
        }
    }

    @Test
    void timesAreWrittenAsSparkWritesThem() {
        session.set("spark.sql.legacy.timeParserPolicy", "LEGACY");
        RowByRow comparison = new RowByRow(session, new EdgeValues(SEED, false).rows(ROWS / 2));
        comparison.check(List.of("string(ts0)", "string(ntz0)", "string(timestamp_micros(long0 div 2))"));
        comparison.check(INTERVALS.stream()
                .map(type -> "string(CAST(%s AS INTERVAL %s))"
                        .formatted(
                                type.fields().matches(".*(YEAR|MONTH)")
                                        ? "INTERVAL 1 MONTH * int0"
                                        : "INTERVAL '0.000001' SECOND * long0",
                                type.fields()))
                .toList());
        comparison.assertAgreementWithoutDoubt(false);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cast", "try_cast"})
    void numbersAndTimestampsConvertWithoutErrors(String cast) {
        session.set("spark.sql.ansi.enabled", cast.equals("try_cast"));
        RowByRow comparison = new RowByRow(session, new EdgeValues(SEED, true).rows(ROWS / 2));
        comparison.check(casts(
                cast,
                Stream.of("byte0", "long0", "float0", "double0", "dec1", "dec4", "dec5")
                        .map(number -> number + " AS timestamp")));
        comparison.check(casts(
                cast,
                Stream.of("smallint", "int", "bigint", "float", "double", "decimal(12, 3)", "decimal(25, 8)")
                        .map(type -> "timestamp_micros(long0) AS " + type)));
        comparison.assertAgreementWithoutDoubt(false);
    }

    @Test
    void numbersAndIntervalsConvert() {
        RowByRow comparison = new RowByRow(session, new EdgeValues(SEED, true).rows(ROWS / 2));
        comparison.check(casts(
                "try_cast",
                Stream.of(
                        "int0 AS INTERVAL YEAR",
                        "long0 AS INTERVAL MONTH",
                        "int0 AS INTERVAL DAY",
                        "long0 AS INTERVAL HOUR TO SECOND",
                        "dec1 AS INTERVAL YEAR",
                        "dec3 AS INTERVAL DAY TO MINUTE",
                        "dec5 AS INTERVAL SECOND",
                        "dec6 AS INTERVAL HOUR")));
        comparison.check(casts(
                "try_cast",
                Stream.of(
                        "INTERVAL 1 MONTH * int0 AS decimal(8, 1)",
                        "INTERVAL '0.000001' SECOND * long0 AS decimal(20, 3)",
                        "INTERVAL '0.000001' SECOND * long0 AS decimal(9, 7)",
                        "try_cast(int0 AS INTERVAL HOUR) AS decimal(7, 0)")));
        comparison.assertAgreement(false);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void justTheRowsThatFailAreHandedBack(boolean ansi) {
        session.set("spark.sql.ansi.enabled", ansi);
        RowByRow comparison = new RowByRow(session, new EdgeValues(-SEED, true).rows(ROWS / 16));
        casts(
                        "cast",
                        Stream.of(
                                "double0 AS timestamp",
                                "ts0 AS int",
                                "ts0 AS decimal(9, 0)",
                                "long0 AS INTERVAL DAY",
                                "dec1 AS INTERVAL YEAR",
                                "INTERVAL 1 DAY * short0 AS decimal(3, 0)",
                                "left(string(ntz0), byte0) AS timestamp",
                                "left(string(bool0), byte0) AS boolean"))
                .forEach(expression -> comparison.check(List.of(expression)));
        comparison.assertAgreementWithoutDoubt(true);
    }

    private RowByRow ofText(Stream<String> texts) {
        return new RowByRow(session, texts.map(text -> RowFactory.create(text)).toList(), TEXT);
    }

    private static List<String> casts(String cast, Stream<String> operands) {
        return operands.map(each -> cast + "(" + each + ")").toList();
    }
}
