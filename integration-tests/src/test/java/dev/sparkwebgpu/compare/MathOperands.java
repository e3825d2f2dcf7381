package dev.sparkwebgpu.compare;

import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** Seeded doubles, heavy in the values at which a formula changes its branch or cancels digits. */
final class MathOperands {
    static final StructType SCHEMA = StructType.fromDDL("x0 double, x1 double");

    private static final double[] EDGES = {
        0,
        0.25,
        0.3,
        0.4375,
        0.5,
        0.6744,
        0.6875,
        0.78125,
        0.975,
        1,
        1,
        1,
        1.1875,
        1.5,
        2,
        2.4375,
        3,
        10,
        22,
        1024,
        1075,
        Math.sqrt(0.5),
        Math.sqrt(2),
        Math.sqrt(3),
        Math.sqrt(1.5),
        1 - Math.sqrt(0.5),
        Math.sqrt(2) - 1,
        1.38,
        1.42,
        Math.log(Double.MAX_VALUE),
        710.4758600739439,
        745.1332191019411,
        Math.sqrt(Double.MAX_VALUE),
        0x1p-55,
        0x1p-54,
        0x1p-29,
        0x1p-28,
        0x1p-27,
        0x1p28,
        0x1p31,
        0x1p52,
        0x1p53,
        0x1p66,
        0x1p500,
        0x1p-500,
        0x1p19 * Math.PI,
        6381956970095103.0 * 0x1p797,
        Double.MIN_VALUE,
        Double.MIN_NORMAL,
        Double.MAX_VALUE,
        Double.POSITIVE_INFINITY,
        Double.NaN
    };

    private final Random random;

    MathOperands(long seed) {
        random = new Random(seed);
    }

    List<Row> rows(int count) {
        return Stream.generate(this::row).limit(count).toList();
    }

    /** Whether both operands are so far from overflow and underflow that no device may doubt them. */
    static boolean isModerate(Row row) {
        return DoubleStream.of(row.getDouble(0), row.getDouble(1))
                .allMatch(value -> value == 0 || !Double.isFinite(value) || Math.abs(Math.getExponent(value)) < 390);
    }

    private Row row() {
        double first = signed();
        double second =
                switch (random.nextInt(8)) {
                    // These exponents give powers all over the range of doubles, and at its ends.
                    case 0, 1 -> random.nextDouble(-760, 720) / StrictMath.log(Math.abs(first));
                    case 2 ->
                        (random.nextBoolean() ? 1024 : -1075) * StrictMath.log(2) / StrictMath.log(Math.abs(first));
                    case 3 -> first * random.nextDouble(-3, 3);
                    default -> signed();
                };
        return RowFactory.create(first, second);
    }

    private double signed() {
        return random.nextInt(3) == 0 ? -magnitude() : magnitude();
    }

    private double magnitude() {
        return switch (random.nextInt(13)) {
            case 0 -> edge();
            case 1, 2 -> near(edge());
            case 3 -> near(random.nextInt(1 << random.nextInt(1, 23)) * Math.PI / 4);
            case 4 -> near(random.nextInt(120) * StrictMath.log(2) / 2);
            case 5 -> near(Math.scalb(1.0, random.nextInt(-3, 4)));
            case 6 -> random.nextInt(50) / 2.0;
            case 7 -> random.nextDouble();
            case 8 -> random.nextDouble(4);
            case 9 -> random.nextDouble(760);
            case 10, 11 -> Math.scalb(random.nextDouble(), random.nextInt(-60, 70));
            default ->
                Double.longBitsToDouble(random.nextLong() >>> (random.nextInt(4) == 0 ? random.nextInt(11, 64) : 1));
        };
    }

    private double edge() {
        return EDGES[random.nextInt(EDGES.length)];
    }

    private double near(double value) {
        return Double.longBitsToDouble(Double.doubleToLongBits(value) + (random.nextLong() >> random.nextInt(24, 64)));
    }
}
