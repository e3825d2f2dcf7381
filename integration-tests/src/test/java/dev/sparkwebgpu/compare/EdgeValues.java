package dev.sparkwebgpu.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;

/** Seeded rows of every scalar type, heavy in the values at which arithmetic goes wrong. */
final class EdgeValues {
    static final StructType SCHEMA = StructType.fromDDL("""
            bool0 boolean, bool1 boolean, byte0 tinyint, byte1 tinyint, short0 smallint, short1 smallint,
            int0 int, int1 int, long0 bigint, long1 bigint, float0 float, float1 float, double0 double, double1 double,
            dec0 decimal(7,2), dec1 decimal(12,2), dec2 decimal(18,0), dec3 decimal(20,6), dec4 decimal(38,0),
            dec5 decimal(38,10), dec6 decimal(38,37), str0 string, str1 string, bin0 binary, bin1 binary,
            date0 date, date1 date, ntz0 timestamp_ntz, ts0 timestamp""");

    private static final double[] DOUBLES = {
        0,
        0.5,
        1,
        1.5,
        2.5,
        0.1,
        0.15,
        1.005,
        2.675,
        3,
        127.5,
        128,
        32767.9,
        0x1p31,
        0x1p31 - 0.5,
        0x1p53,
        0x1p63,
        1e19,
        1e-7,
        1e38,
        3.5e38,
        1e300,
        1e-30,
        Float.MAX_VALUE,
        Double.MAX_VALUE,
        Double.POSITIVE_INFINITY,
        Double.NaN,
        Float.MIN_VALUE,
        Float.MIN_NORMAL
    };
    private static final double[] TINY_DOUBLES = {Double.MIN_VALUE, Double.MIN_NORMAL, 1e-300, 3e-320};
    private static final List<String> ASCII =
            List.of("a", "b", "A", "Z", "ab", " ", "  ", "%", "_", "\n", "\0", "xyz", "0");
    private static final List<String> UNICODE = List.of("é", "ß", "İ", "日本", "😀", "\\", "\u00a0");
    private static final int[] DAYS = {0, -1, 59, 365, 11016, 11017, 19782, 20088, -25508, -141427, -719162, 2932896};

    private final Random random;
    private final boolean tame;

    /** @param tame whether to leave out the values that make kernels hand a batch to Spark */
    EdgeValues(long seed, boolean tame) {
        random = new Random(seed);
        this.tame = tame;
    }

    List<Row> rows(int count) {
        return Stream.generate(() -> RowFactory.create(Arrays.stream(SCHEMA.fields())
                        .map(field -> value(field.dataType()))
                        .toArray()))
                .limit(count)
                .toList();
    }

    private Object value(DataType type) {
        if (random.nextInt(9) == 0) {
            return null;
        }
        if (type instanceof DecimalType decimal) {
            return decimal(decimal);
        }
        return switch (type.typeName()) {
            case "boolean" -> random.nextBoolean();
            case "byte" -> (byte) integer(Byte.SIZE);
            case "short" -> (short) integer(Short.SIZE);
            case "integer" -> (int) integer(Integer.SIZE);
            case "long" -> integer(Long.SIZE);
            case "float" -> (float) floating();
            case "double" -> floating();
            case "string" -> text();
            case "binary" ->
                random.nextBoolean()
                        ? text().getBytes(UTF_8)
                        : BigInteger.valueOf(integer(40)).toByteArray();
            case "date" -> LocalDate.ofEpochDay(day());
            case "timestamp" -> instant();
            default -> LocalDateTime.ofInstant(instant(), ZoneOffset.UTC);
        };
    }

    private long integer(int bits) {
        return switch (random.nextInt(5)) {
            case 0 -> random.nextInt(5) - 2;
            case 1 -> random.nextInt(200) - 100;
            case 2 -> (1L << (bits - 1)) + random.nextInt(4) - 2;
            case 3 -> sign() * (1L << random.nextInt(bits)) + random.nextInt(3) - 1;
            default -> random.nextLong() >> random.nextInt(Long.SIZE - bits, Long.SIZE);
        };
    }

    private double floating() {
        return sign()
                * switch (random.nextInt(tame ? 4 : 6)) {
                    case 0, 1 -> DOUBLES[random.nextInt(DOUBLES.length)];
                    case 2 -> random.nextInt(100_000) / 1000.0;
                    case 3 -> Math.scalb(random.nextDouble(), random.nextInt(-20, 70));
                    case 4 -> Double.longBitsToDouble(random.nextLong());
                    default ->
                        random.nextInt(4) == 0 ? TINY_DOUBLES[random.nextInt(TINY_DOUBLES.length)] : random.nextInt(10);
                };
    }

    private BigDecimal decimal(DecimalType type) {
        BigInteger bound = BigInteger.TEN.pow(type.precision());
        BigInteger power = BigInteger.TEN.pow(random.nextInt(type.precision()));
        BigInteger magnitude =
                switch (random.nextInt(6)) {
                    case 0 -> BigInteger.valueOf(random.nextInt(3));
                    case 1 -> bound.subtract(BigInteger.valueOf(1 + random.nextInt(2)));
                    case 2 -> power.multiply(BigInteger.valueOf(random.nextBoolean() ? 5 : random.nextInt(30)));
                    case 3 ->
                        BigInteger.ONE
                                .shiftLeft(32 * random.nextInt(4) + 31 + random.nextInt(2))
                                .subtract(BigInteger.valueOf(random.nextInt(2)));
                    default -> new BigInteger(1 + random.nextInt(bound.bitLength()), random);
                };
        return new BigDecimal(magnitude.mod(bound).multiply(BigInteger.valueOf(sign())), type.scale());
    }

    private String text() {
        StringBuilder text = new StringBuilder();
        boolean unicode = !tame && random.nextInt(4) == 0;
        for (int parts = random.nextInt(random.nextInt(8) == 0 ? 40 : 4); parts > 0; parts--) {
            List<String> alphabet = unicode && random.nextBoolean() ? UNICODE : ASCII;
            text.append(alphabet.get(random.nextInt(alphabet.size())));
        }
        return text.toString();
    }

    private int day() {
        return random.nextBoolean() ? DAYS[random.nextInt(DAYS.length)] : random.nextInt(-40_000, 40_000);
    }

    private Instant instant() {
        long micros = random.nextBoolean() ? random.nextInt(3) - 1 : random.nextLong(86_400_000_000L);
        return Instant.ofEpochSecond(day() * 86_400L, micros * 1000);
    }

    private int sign() {
        return random.nextBoolean() ? 1 : -1;
    }
}
