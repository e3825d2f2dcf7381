package dev.sparkwebgpu.compare;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Numbers that are written and read by formats. {@code -Dsparkwebgpu.rows=N} tries more values. */
class NumberFormatsTest {
    private static final int ROWS = Integer.getInteger("sparkwebgpu.rows", 1500);
    private static final StructType NUMBERS =
            StructType.fromDDL("real DOUBLE, whole BIGINT, money DECIMAL(9, 3), wide DECIMAL(38, 10)");
    private static final List<Double> EDGES =
            List.of(0.0, -0.0, -1e-9, 0.125, 2.5, 999.9996, 1.005, 0x1p77, Double.NaN, Double.NEGATIVE_INFINITY);

    private final Random random = new Random(Long.getLong("sparkwebgpu.seed", 1));

    private RowByRow compared(String... expressions) {
        try (Session session = new Session()) {
            RowByRow comparison = new RowByRow(
                    session, Stream.generate(this::numbers).limit(ROWS).toList(), NUMBERS);
            comparison.check(List.of(expressions));
            return comparison;
        }
    }

    private Row numbers() {
        double real = random.nextGaussian() * Math.pow(10, random.nextInt(-4, 9));
        Object[] values = {
            random.nextInt(60) == 0
                    ? EDGES.get(random.nextInt(EDGES.size()))
                    : random.nextInt(4) == 0 ? Math.rint(real * 1e3) / 1e3 : real,
            random.nextInt(100) == 0 ? Long.MIN_VALUE : random.nextLong() >> random.nextInt(Long.SIZE),
            decimal(6, 3),
            decimal(28, 10)
        };
        return RowFactory.create(Stream.of(values)
                .map(value -> random.nextInt(30) == 0 ? null : value)
                .toArray());
    }

    /** Few digits are drawn as often as many, so that ties and values that fit a short format are common. */
    private BigDecimal decimal(int wholeDigits, int scale) {
        int places = random.nextInt(scale + 1);
        BigInteger unscaled =
                new BigInteger(128, random).mod(BigInteger.TEN.pow(random.nextInt(wholeDigits + places + 1)));
        return new BigDecimal(random.nextBoolean() ? unscaled : unscaled.negate(), places).setScale(scale);
    }

    @Test
    void exactNumbers() {
        compared(
                        "format_number(whole, 0)",
                        "format_number(tinyint(whole % 128), 2)",
                        "format_number(money, 2)",
                        "format_number(money, 5)",
                        "format_number(wide, 0)",
                        "format_string('%d%% é %+,d|%07d|%-,9d|%1$5s', whole, whole % 9999, whole % 999, whole % 9999999)",
                        "printf('%2$s %s', whole > 0, whole)",
                        "bitmap_bucket_number(whole)",
                        "bitmap_bit_position(whole)")
                .assertAgreementWithoutDoubt(false);
    }

    @Test
    void floatingPoint() {
        compared(
                        "format_number(real, 2)",
                        "format_number(float(real), 0)",
                        "format_string('%f|%1$,.2f|%1$+012.3f', real)",
                        "printf('%-9.0f|', float(real))")
                .assertAgreement(false);
    }

    @Test
    void digitFormatsAreWrittenAsSparkLaysThemOut() {
        compared(Stream.of(
                                "999",
                                "s$999G990d00",
                                "0,000.9MI",
                                "99,999.000PR",
                                "MI09.",
                                "9999.99S",
                                "9".repeat(28) + "." + "9".repeat(10))
                        .flatMap(format ->
                                Stream.of("money", "wide").map(number -> "to_char(" + number + ", '" + format + "')"))
                        .toArray(String[]::new))
                .assertAgreementWithoutDoubt(false);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void digitFormatsAreRead(boolean failsOnError) {
        try (Session session = new Session()) {
            for (String format : List.of("999", "S$9,099.99", "99,999.9PR", "00.00MI")) {
                List<Row> texts = Stream.generate(() -> RowFactory.create(spelling(format)))
                        .limit(ROWS / 5)
                        .toList();
                RowByRow comparison = new RowByRow(session, texts, StructType.fromDDL("text STRING"));
                comparison.check(List.of((failsOnError ? "" : "try_") + "to_number(text, '" + format + "')"));
                comparison.assertAgreement(failsOnError);
            }
        }
    }

    /** Follows the format, but for a character that is left out or added now and then. */
    private String spelling(String format) {
        StringBuilder text = new StringBuilder();
        String model = format.endsWith("PR")
                ? "<" + format.replace("PR", ">")
                : format.replace("MI", "-").replace('S', random.nextBoolean() ? '-' : '+');
        for (int at = 0; at < model.length(); at++) {
            char mark = model.charAt(at);
            if (random.nextInt(6) > 0) {
                text.append(Character.isDigit(mark) ? (char) ('0' + random.nextInt(10)) : mark);
            }
            if (random.nextInt(30) == 0) {
                text.append("0,.-+<>$e 5٣".charAt(random.nextInt(12)));
            }
        }
        return text.toString();
    }
}
