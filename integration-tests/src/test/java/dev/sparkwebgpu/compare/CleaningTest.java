package dev.sparkwebgpu.compare;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.expressions.ToPrettyString;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Option;

/** Casts to and from strings, and the functions that edit them. {@code -Dsparkwebgpu.rows=N} tries more values. */
class CleaningTest {
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 1);
    private static final int ROWS = Integer.getInteger("sparkwebgpu.rows", 1000);

    private static final List<String> PARSED = List.of(
            "number AS tinyint",
            "number AS int",
            "number AS bigint",
            "number AS decimal(5, 2)",
            "number AS decimal(38, 10)",
            "day AS date");

    @ParameterizedTest
    @ValueSource(strings = {"cast", "try_cast"})
    void textThatIsNoValueGivesNullWithoutAReplay(String cast) {
        try (Session session = new Session().set("spark.sql.ansi.enabled", cast.equals("try_cast"))) {
            RowByRow comparison = new RowByRow(session, new Spellings(SEED).rows(ROWS), Spellings.SCHEMA);
            comparison.check(Stream.concat(
                            PARSED.stream(),
                            Stream.of("number AS smallint", "number AS decimal(18, 0)", "number AS decimal(38, 38)"))
                    .map(operands -> cast + "(" + operands + ")")
                    .toList());
            comparison.assertAgreementWithoutDoubt(false);
        }
    }

    @Test
    void underAnsiRulesJustTheTextThatIsNoValueIsHandedBack() {
        try (Session session = new Session().set("spark.sql.ansi.enabled", true)) {
            RowByRow comparison = new RowByRow(session, new Spellings(-SEED).rows(ROWS / 16), Spellings.SCHEMA);
            PARSED.forEach(operands -> comparison.check(List.of("cast(" + operands + ")")));
            comparison.assertAgreementWithoutDoubt(true);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void timesAreReadByTheirFormats(boolean ansi) {
        try (Session session = new Session().set("spark.sql.ansi.enabled", ansi)) {
            session.set("spark.sql.session.timeZone", "America/New_York");
            RowByRow comparison =
                    new RowByRow(session, new Spellings(SEED).rows(ansi ? ROWS / 16 : ROWS), Spellings.SCHEMA);
            comparison.check(
                    ansi
                            ? List.of("unix_timestamp(time)")
                            : List.of(
                                    "unix_timestamp(time)",
                                    "to_timestamp_ntz(left(time, 16), \"yyyy-MM-dd'T'HH:mm\")",
                                    "to_date(left(replace(time, '-'), 8), 'yyyyddMM')",
                                    "try_to_timestamp(substring(time, 6, 8) || left(time, 4), 'dd-MM HHyyyy')"));
            comparison.assertAgreementWithoutDoubt(ansi);
        }
    }

    @Test
    void noDigitOfAnotherScriptIsTakenForABadValue() {
        Stream<Row> foreign = IntStream.range(0x80, Character.MAX_CODE_POINT)
                .filter(point -> Character.isDigit(point) && Character.digit(point, 10) == 7)
                .mapToObj(point -> RowFactory.create(Character.toString(point), null, null));
        List<Row> rows =
                Stream.concat(foreign, new Spellings(SEED).rows(500).stream()).toList();
        try (Session session = new Session()) {
            RowByRow comparison = new RowByRow(session, rows, Spellings.SCHEMA);
            comparison.check(List.of("try_cast(number AS decimal(5, 2))"));
            comparison.assertAgreement(false);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void valuesAreWrittenAsSparkWritesThem(boolean ansi) {
        try (Session session = new Session().set("spark.sql.ansi.enabled", ansi)) {
            RowByRow comparison = new RowByRow(session, new EdgeValues(SEED, false).rows(ROWS / 2));
            comparison.check(Stream.of(
                            "byte0",
                            "short0",
                            "int0",
                            "long0",
                            "dec0",
                            "dec2",
                            "dec4",
                            "dec5",
                            "dec6",
                            "try_cast(dec6 AS decimal(9, 9))",
                            "date0",
                            "date_from_unix_date(int0)")
                    .map(value -> "string(" + value + ")")
                    .toList());
            comparison.assertAgreementWithoutDoubt(false);
        }
    }

    @Test
    void valuesAreShownAsSparkShowsThem() {
        try (Session session = new Session().set("spark.sql.ansi.enabled", false)) {
            Result shown = session.compare("show", () -> {
                Dataset<Row> values = session.spark().sql("""
                        SELECT nullif(id, 3) / 7 ratio, nullif(id, 4) > 9 large, CAST(id * 1e-9BD AS DECIMAL(12, 10)) tiny,
                          timestamp_millis(id * 99) time, nullif(string(id), '5') text FROM range(0, 30, 1, 1)""");
                return values.select(
                        Scala.list(values.queryExecution().analyzed().output()).stream()
                                .map(column -> TestApi.column(new ToPrettyString(column, Option.empty())))
                                .toArray(Column[]::new));
            });
            shown.assertAllOnGpu();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void editsAgreeWithSpark(boolean ansi) {
        try (Session session = new Session().set("spark.sql.ansi.enabled", ansi)) {
            RowByRow comparison = new RowByRow(session, new EdgeValues(ansi ? SEED : -SEED, false).rows(ROWS));
            comparison.check(List.of(
                    "instr(str0, str1)",
                    "replace(str0, left(str1, 1), str1)",
                    "upper(replace(replace(string(long0), '00'), '1', 'one'))",
                    "lpad(str0, byte0, str1)",
                    "rpad(str0 || str1, if(bool0, int0 % 10, byte0))",
                    "concat_ws(str0, str1, string(byte0), str1 || str0)",
                    "concat_ws(str0)",
                    "split_part(str0, str1, 2)",
                    "split_part(str0, 'a', nullif(byte0 % 4, 0))"));
            comparison.assertAgreementWithoutDoubt(false);
        }
    }

    @Test
    void textThatOutgrowsTheHeapIsMadeInSmallerWindows() {
        try (Session session = new Session()) {
            session.run("CREATE TABLE t USING parquet AS SELECT id, int(id % 900) n FROM range(0, 6000, 1, 1)");
            session.compare(
                            "SELECT id, lpad(string(id), n, 'xy') FROM t WHERE endswith(rpad('a', n, 'bcd'), 'b') OR n > 300")
                    .assertAllOnGpu();
            session.compare("SELECT lpad(string(id), int(id % 2) - 2147483647 - 1) FROM t");
            // No string reaches these sinks, so nothing but the heap makes the host wait.
            session.compare("SELECT instr(lpad('7', n, 'xy'), '7') FROM t").assertAllOnGpu();
            session.compare("SELECT sum(instr(lpad('7', n, 'xy'), '7')) FROM t").assertAllOnGpu();
        }
    }
}
