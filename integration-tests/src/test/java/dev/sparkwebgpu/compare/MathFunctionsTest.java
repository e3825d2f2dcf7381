package dev.sparkwebgpu.compare;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.kernels.device.Capability;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleBinaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** The functions of doubles. {@code -Dsparkwebgpu.rows=N} tries more values. */
class MathFunctionsTest {
    private static final long SEED = Long.getLong("sparkwebgpu.seed", 1);
    private static final int ROWS = Integer.getInteger("sparkwebgpu.rows", 20_000);
    private static final List<Row> ALL = new MathOperands(SEED).rows(ROWS);
    private static final List<Row> MODERATE =
            ALL.stream().filter(MathOperands::isModerate).toList();

    private static final MathContext ALL_DIGITS = new MathContext(400);
    private static final MathContext SOME_DIGITS = new MathContext(60);

    @Test
    void exponentialsAndLogarithmsHaveSparksBitsOnEveryDevice() {
        compareWithSpark(
                ALL,
                "exp(x0)",
                "expm1(x0)",
                "ln(x0)",
                "log(x0)",
                "log2(x0)",
                "log10(x0)",
                "log1p(x0)",
                "log(x1, x0)",
                "asinh(x0)",
                "acosh(x0)",
                "atanh(x0)",
                "signum(x0)",
                "rint(x0)",
                "nanvl(x0, x1)");
    }

    @Test
    void powersAndBucketsHaveSparksBits() {
        compareWithSpark(
                rowsWithoutDoubt(),
                "pow(x0, x1)",
                "pow(x0, 2)",
                "degrees(x0)",
                "radians(x0)",
                "width_bucket(x0, x1, 1, 10)",
                "width_bucket(0.5, x0, x1, 9223372036854775806)");
    }

    @Test
    void extremeOperandsGiveSparksBitsOrAreDoubted() {
        try (Session session = new Session()) {
            RowByRow comparison = new RowByRow(session, ALL.subList(0, ROWS / 4), MathOperands.SCHEMA);
            comparison.check(List.of("pow(x0, x1)"));
            comparison.assertAgreement(false);
        }
    }

    @Test
    void theOtherFunctionsOfMathHaveTheBitsOfStrictMath() {
        compareWithJava(
                ALL,
                Map.of(
                        "asin(x0)", (x, y) -> StrictMath.asin(x),
                        "acos(x0)", (x, y) -> StrictMath.acos(x),
                        "atan(x0)", (x, y) -> StrictMath.atan(x),
                        "sinh(x0)", (x, y) -> StrictMath.sinh(x),
                        "cosh(x0)", (x, y) -> StrictMath.cosh(x),
                        "tanh(x0)", (x, y) -> StrictMath.tanh(x),
                        "cbrt(x0)", (x, y) -> StrictMath.cbrt(x)));
        compareWithJava(
                rowsWithoutDoubt(),
                Map.of(
                        "hypot(x0, x1)",
                        StrictMath::hypot,
                        "atan2(x0, x1)",
                        (y, x) -> StrictMath.atan2(y + 0.0, x + 0.0)));
    }

    @Test
    void sinesAndTangentsAreWithinOneUnitOfStrictMath() {
        for (Row row : onGpu(ALL, List.of("sin(x0)", "cos(x0)", "tan(x0)"))) {
            double angle = row.getDouble(0);
            double[] strict = {StrictMath.sin(angle), StrictMath.cos(angle), StrictMath.tan(angle)};
            for (int index = 0; index < strict.length; index++) {
                long units = Double.doubleToLongBits(strict[index]) - Double.doubleToLongBits(row.getDouble(2 + index));
                assertTrue(units >= -1 && units <= 1, row::toString);
            }
        }
    }

    @Test
    void reciprocalsDivideOneByTheirFunctions() {
        for (Row row :
                onGpu(rowsWithoutDoubt(), List.of("sin(x0)", "csc(x0)", "cos(x0)", "sec(x0)", "tan(x0)", "cot(x0)"))) {
            for (int index = 2; index < row.size(); index += 2) {
                assertEquals(1 / row.getDouble(index), row.getDouble(index + 1), row::toString);
            }
        }
    }

    @Test
    void sinesAndTangentsAreAlmostCorrectlyRounded() {
        BigDecimal turn = arccotangent(5)
                .multiply(BigDecimal.valueOf(32))
                .subtract(arccotangent(239).multiply(BigDecimal.valueOf(8)));
        List<Row> angles = ALL.stream()
                .filter(row -> Double.isFinite(row.getDouble(0)))
                .limit(ROWS / 5)
                .toList();
        for (Row row : onGpu(angles, List.of("sin(x0)", "cos(x0)", "tan(x0)"))) {
            BigDecimal whole = new BigDecimal(row.getDouble(0));
            BigDecimal turns = whole.divide(turn, 0, RoundingMode.HALF_EVEN);
            BigDecimal angle = whole.subtract(turns.multiply(turn), SOME_DIGITS);
            BigDecimal sine = taylorSeries(angle, angle, 1);
            BigDecimal cosine = taylorSeries(angle, BigDecimal.ONE, 0);
            List<BigDecimal> exact = List.of(sine, cosine, sine.divide(cosine, SOME_DIGITS));
            for (int index = 0; index < exact.size(); index++) {
                double error = exact.get(index)
                        .subtract(new BigDecimal(row.getDouble(2 + index)))
                        .doubleValue();
                assertTrue(Math.abs(error) / Math.ulp(exact.get(index).doubleValue()) < 0.52, row::toString);
            }
        }
    }

    @Test
    void integersAndFloatsAgreeWithSpark() {
        try (Session session = new Session()) {
            RowByRow comparison = new RowByRow(session, new EdgeValues(SEED, true).rows(ROWS / 20));
            comparison.check(List.of(
                    "bit_count(bool0)",
                    "bit_count(byte0)",
                    "bit_count(short0)",
                    "bit_count(int0)",
                    "bit_count(long0)",
                    "bit_get(byte0, int0 & 7)",
                    "bit_get(int0, int1 & 31)",
                    "bit_get(long0, int0 & 63)",
                    "factorial(byte0)",
                    "factorial(int0)",
                    "nanvl(float0, float1)",
                    "width_bucket(float0, float1, int0, long0)"));
            comparison.assertAgreementWithoutDoubt(false);
        }
    }

    private static List<Row> rowsWithoutDoubt() {
        return Session.device().capabilities().contains(Capability.SUBNORMALS) ? ALL : MODERATE;
    }

    private static void compareWithSpark(List<Row> rows, String... expressions) {
        try (Session session = new Session()) {
            RowByRow comparison = new RowByRow(session, rows, MathOperands.SCHEMA);
            comparison.check(List.of(expressions));
            comparison.assertAgreementWithoutDoubt(false);
        }
    }

    private static void compareWithJava(List<Row> rows, Map<String, DoubleBinaryOperator> functions) {
        List<String> expressions = functions.keySet().stream().sorted().toList();
        Map<String, String> mismatches = new TreeMap<>();
        for (Row row : onGpu(rows, expressions)) {
            for (int index = 0; index < expressions.size(); index++) {
                double wanted = requireNonNull(functions.get(expressions.get(index)))
                        .applyAsDouble(row.getDouble(0), row.getDouble(1));
                if (Double.compare(wanted, row.getDouble(2 + index)) != 0) {
                    mismatches.putIfAbsent(expressions.get(index), wanted + " is not in " + row);
                }
            }
        }
        assertEquals(Map.of(), mismatches);
    }

    /** Each row's two operands, and then its results. */
    private static List<Row> onGpu(List<Row> rows, List<String> expressions) {
        try (Session session = new Session()) {
            Dataset<Row> local = session.spark().createDataFrame(rows, MathOperands.SCHEMA);
            session.spark()
                    .createDataFrame(local.javaRDD(), MathOperands.SCHEMA)
                    .createOrReplaceTempView("operands");
            List<Row> results = session.query("SELECT *, " + String.join(", ", expressions) + " FROM operands")
                    .assertAllOnGpu()
                    .collected();
            assertEquals(rows.size(), results.size());
            return results;
        }
    }

    /** The series of the sine or the cosine, which begins with a term of this degree. */
    private static BigDecimal taylorSeries(BigDecimal angle, BigDecimal firstTerm, long firstDegree) {
        BigDecimal square = angle.multiply(angle, SOME_DIGITS);
        BigDecimal term = firstTerm;
        BigDecimal sum = firstTerm;
        for (long degree = firstDegree + 2; degree < 60; degree += 2) {
            term = term.multiply(square).divide(BigDecimal.valueOf(degree * (1 - degree)), SOME_DIGITS);
            sum = sum.add(term, SOME_DIGITS);
        }
        return sum;
    }

    private static BigDecimal arccotangent(long operand) {
        BigDecimal power = BigDecimal.ONE.divide(BigDecimal.valueOf(operand), ALL_DIGITS);
        BigDecimal sum = power;
        for (long degree = 3; degree < 600; degree += 2) {
            power = power.divide(BigDecimal.valueOf(-operand * operand), ALL_DIGITS);
            sum = sum.add(power.divide(BigDecimal.valueOf(degree), ALL_DIGITS), ALL_DIGITS);
        }
        return sum;
    }
}
