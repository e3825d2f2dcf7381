package dev.sparkwebgpu.compare;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Casts that depend on a floating-point number's decimal digits. {@code -Dsparkwebgpu.rows=N} tries more values. */
class FloatCastTest {
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 1);
    private static final int ROWS = 20 * Integer.getInteger("sparkwebgpu.rows", 1000);
    private static final StructType NUMBERS = StructType.fromDDL("wide double, narrow float");
    private static final StructType TEXT = StructType.fromDDL("number string");
    private static final List<String> WRITTEN = List.of("string(wide)", "string(narrow)");
    private static final List<String> READ = List.of("try_cast(number AS double)", "try_cast(number AS float)");

    private final Session session = new Session();
    private final Random random = new Random(SEED);

    @AfterEach
    void closeSession() {
        session.close();
    }

    @Test
    void ordinaryNumbersAreWrittenAsThisJvmWritesThem() {
        RowByRow comparison = new RowByRow(session, rows(() -> numbers(ordinary())), NUMBERS);
        comparison.check(WRITTEN);
        comparison.assertAgreementWithoutDoubt(false);
    }

    @Test
    void numbersBecomeDecimalsOfAnyScale() {
        RowByRow comparison = new RowByRow(session, rows(() -> numbers(ordinary())), NUMBERS);
        comparison.check(List.of(
                "try_cast(wide AS decimal(10, 2))",
                "try_cast(wide AS decimal(38, 0))",
                "try_cast(wide AS decimal(38, 38))",
                "try_cast(narrow AS decimal(30, 15))"));
        comparison.assertAgreementWithoutDoubt(false);
    }

    @Test
    void numbersAtTheEdgesAreWrittenRightOrHandedBack() {
        Stream<Double> powers = Stream.concat(
                IntStream.rangeClosed(-1074, 1023).mapToObj(exponent -> Math.scalb(1.0, exponent)),
                IntStream.rangeClosed(-323, 308).mapToObj(exponent -> Double.valueOf("1e" + exponent)));
        Stream<Row> neighbours = powers.flatMap(power -> Stream.of(
                numbers(power),
                RowFactory.create(Math.nextUp(power), Math.nextUp(power.floatValue())),
                RowFactory.create(Math.nextDown(power), Math.nextDown(power.floatValue()))));
        Stream<Row> smallest = IntStream.range(0, 3000)
                .mapToObj(bits -> RowFactory.create(Double.longBitsToDouble(bits), Float.intBitsToFloat(bits)));
        RowByRow comparison =
                new RowByRow(session, Stream.concat(neighbours, smallest).toList(), NUMBERS);
        comparison.check(WRITTEN);
        comparison.assertAgreement(false);
    }

    @Test
    void ordinarySpellingsAreReadAsJavaReadsThem() {
        Stream<Row> spoiled =
                new Spellings(SEED).rows(ROWS / 4).stream().map(row -> RowFactory.create(row.getString(0)));
        List<Row> rows = Stream.concat(spoiled, rows(() -> RowFactory.create(spelling())).stream())
                .toList();
        RowByRow comparison = new RowByRow(session, rows, TEXT);
        comparison.check(READ);
        comparison.assertAgreementWithoutDoubt(false);
    }

    @Test
    void numbersNearATieAreReadRightOrHandedBack() {
        Stream<String> unusual = Stream.of(
                "0x1p3",
                "-0X1.8P-1f",
                "0x.8p1",
                "0xp",
                "1e99999999999999999999",
                "0." + "0".repeat(400) + "1e401",
                "1" + "0".repeat(400) + "e-400");
        Stream<String> ties = Stream.generate(this::nearTie).limit(ROWS / 10);
        RowByRow comparison = new RowByRow(
                session,
                Stream.concat(unusual, ties)
                        .map(text -> RowFactory.create(text))
                        .toList(),
                TEXT);
        comparison.check(READ);
        comparison.assertAgreement(false);
    }

    private static List<Row> rows(Supplier<Row> row) {
        return Stream.generate(row).limit(ROWS).toList();
    }

    private Row numbers(double value) {
        float narrow = (float) value;
        boolean isInRange = value == narrow || (Float.isFinite(narrow) && Math.abs(narrow) >= Float.MIN_NORMAL);
        return RowFactory.create(value, isInRange ? narrow : Float.intBitsToFloat(random.nextInt()));
    }

    private double ordinary() {
        double magnitude =
                switch (random.nextInt(7)) {
                    case 0 -> Double.longBitsToDouble(random.nextLong());
                    case 1 -> random.nextInt(1_000_000) / 100.0;
                    case 2 -> random.nextLong() >> random.nextInt(Long.SIZE);
                    case 3 -> Double.parseDouble(random.nextInt(1000) + "e" + random.nextInt(-30, 30));
                    case 4 -> Math.scalb((double) random.nextInt(1 << random.nextInt(24)), random.nextInt(-30, 70));
                    case 5 -> random.nextDouble() * Math.pow(10, random.nextInt(-6, 30));
                    default -> random.nextInt(50) == 0 ? random.nextInt(2) / 0.0 : random.nextDouble();
                };
        return random.nextInt(4) == 0 ? -magnitude : magnitude;
    }

    private String spelling() {
        double value = ordinary();
        return switch (random.nextInt(6)) {
            case 0 -> Float.toString((float) value) + "fFdD".charAt(random.nextInt(4));
            case 1 -> random.nextLong() + "e" + random.nextInt(-350, 320);
            case 2 -> random.nextInt(1 << 23, 1 << 24) + ".5";
            case 3 -> random.nextLong(1L << 52, 1L << 53) + ".50";
            default -> Double.toString(value);
        };
    }

    private String nearTie() {
        double wide = Double.longBitsToDouble(random.nextLong(Double.doubleToLongBits(Double.MAX_VALUE)));
        float narrow = Float.intBitsToFloat(random.nextInt(Float.floatToIntBits(Float.MAX_VALUE)));
        BigDecimal sum = random.nextBoolean()
                ? new BigDecimal(wide).add(new BigDecimal(Math.nextUp(wide)))
                : new BigDecimal(narrow).add(new BigDecimal(Math.nextUp(narrow)));
        int digits = random.nextInt(100) == 0 ? random.nextInt(30, 800) : random.nextInt(8, 30);
        return sum.divide(BigDecimal.valueOf(2)).round(new MathContext(digits)).toString();
    }
}
