package dev.sparkwebgpu.compare;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded records, of which a few have one odd character. {@code -Dsparkwebgpu.rows=N} tries more. */
class CsvFunctionsTest {
    private static final int ROWS = Integer.getInteger("sparkwebgpu.rows", 3000);
    private static final int[] ODD =
            ",\"\\' \t\n\r#\0\uFEFF.e+-:0Z😀".codePoints().toArray();

    private final Random random = new Random(Long.getLong("sparkwebgpu.seed", 1));

    private void assertAgreement(Supplier<String> text, String expression) {
        List<Row> rows = Stream.generate(
                        () -> RowFactory.create(random.nextInt(12) == 0 ? withOddCharacter(text.get()) : text.get()))
                .limit(ROWS)
                .toList();
        try (Session session = new Session().set("spark.sql.session.timeZone", "Europe/Berlin")) {
            RowByRow comparison = new RowByRow(session, rows, StructType.fromDDL("text STRING"));
            comparison.check(List.of(expression));
            comparison.assertAgreement(false);
        }
    }

    private String withOddCharacter(String text) {
        int at = random.nextInt(text.length() + 1);
        return text.substring(0, at)
                + Character.toString(ODD[random.nextInt(ODD.length)])
                + text.substring(Math.min(at + random.nextInt(2), text.length()));
    }

    private String oneOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @ParameterizedTest
    @CsvSource({"TIMESTAMP, 2020-01-01 00:00:00, 64", "STRING, a, 64", "DOUBLE, 1.5, 40", "INT, 7, 12"})
    void wideRecords(String type, String value, int fields) {
        String schema = IntStream.range(0, fields)
                .mapToObj(field -> "c" + field + " " + type)
                .collect(Collectors.joining(", "));
        try (Session session = new Session()) {
            session.run(
                    "CREATE TABLE t USING parquet AS SELECT id, array_join(array_repeat('%s', %s), ',') line FROM range(3)"
                            .formatted(value, fields));
            session.compare("SELECT id + 1, from_csv(line, '" + schema + "') FROM t")
                    .assertAllOnGpu();
        }
    }

    @Test
    void writing() {
        assertAgreement(() -> oneOf("", "a", "é b", "a,b", "\"", "x\"y\",", "'a'#"), "to_csv(struct(text, 1, text))");
    }

    @Test
    void reading() {
        Supplier<String> record = () -> Stream.of(
                        oneOf("a", " é ", "#", "null", "'"),
                        "" + random.nextInt(-128, 128),
                        "" + random.nextGaussian() * Math.pow(10, random.nextInt(-9, 9)),
                        oneOf("1.005", "-0.004", "+12", "007.10"),
                        oneOf("true", "false"),
                        oneOf("2020-02-29", "1582-10-10", "0000-01-01"),
                        oneOf(
                                "2021-03-28 02:30:00",
                                "2021-10-31T02:30:00.123456",
                                "1900-01-01T00:00:00Z",
                                "2020-01-01T23:59:59.5-03:30"))
                .map(field -> random.nextInt(10) == 0 ? "" : field)
                .collect(Collectors.joining(","));
        assertAgreement(
                record,
                "to_json(from_csv(text, 's STRING, n TINYINT, d DOUBLE, m DECIMAL(5, 2), b BOOLEAN, day DATE, ts TIMESTAMP'))");
    }
}
