package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A NaN that a kernel computes has the sign and the payload that Spark's has on this machine. */
class NanBitsTest {
    private static List<Long> bitsOf(Result result) {
        return result.collected().stream()
                .flatMap(row -> IntStream.range(0, row.size()).mapToObj(row::get))
                .map(value -> value instanceof Float single
                        ? Float.floatToRawIntBits(single)
                        : value == null ? 1 : Double.doubleToRawLongBits((Double) value))
                .toList();
    }

    /** No row has two NaNs, since a compiler may swap the operands that decide between those. */
    @ParameterizedTest
    @CsvSource({"double, float", "float, double"})
    void arithmeticAndCasts(String type, String other) {
        try (Session session = new Session().set("spark.sql.ansi.enabled", false)) {
            session.run("""
                CREATE TABLE t USING parquet AS SELECT %1$s(a) a, %1$s(b) b FROM VALUES ('Infinity', 'Infinity'), ('Infinity', '-Infinity'),
                ('0', 'Infinity'), ('-4', '2'), ('NaN', '2'), ('2', 'NaN'), ('Infinity', '3') v(a, b)""".formatted(type));
            String sql =
                    "SELECT a + b, a - b, a * b, a / b, a %% b, pmod(a, b), sqrt(a), -a + b, abs(double(a - b)), %s(a - b), %1$s(-a), round(a * b, 1) FROM t"
                            .formatted(other);

            assertEquals(
                    bitsOf(session.withoutPlugin(() -> session.query(sql))),
                    bitsOf(session.query(sql).assertAllOnGpu()));
        }
    }
}
