package dev.sparkwebgpu.tensor;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sparkwebgpu.compare.DeviceProfile;
import dev.sparkwebgpu.compare.Result;
import dev.sparkwebgpu.compare.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TensorWhereTest {
    private static final String BOTH_FORMS =
            "tensor_where(condition, a, b), tensor_where(flat_condition, flat_a, flat_b, shape)";

    @ParameterizedTest
    @CsvSource(textBlock = """
            1, 1, ADAPTERS_OWN
            2, 0, ADAPTERS_OWN
            2, 1, WEBGPU_DEFAULTS
            3, 2, INVOCATIONS_128
            4, 1, ADAPTERS_OWN
            4, 4, ADAPTERS_OWN
            """)
    void picksByAConditionOverTheLeadingAxes(int rank, int covered, DeviceProfile profile) {
        Random random = new Random(rank * 10L + covered);
        List<Row> rows = new ArrayList<>();
        List<List<Object>> expected = new ArrayList<>();
        for (int row = 0; row < 12 + rank; row++) {
            List<Integer> shape = Tensors.randomShape(rank, 40, random);
            if (row >= 12) {
                shape.set(row - 12, 0);
            }
            TestTensor a = TestTensor.random(shape, random);
            TestTensor b = TestTensor.random(shape, random);
            TestTensor mask =
                    TestTensor.random(shape.subList(0, covered), random).map(value -> (Integer) value % 2 == 0);
            boolean nullMask = row == 0;
            Object[] values = {
                mask.nested(),
                covered == 0 ? mask.nested() : mask.flat(),
                a.nested(),
                a.flat(),
                b.nested(),
                b.flat(),
                shape
            };
            TestTensor picked = new TestTensor(
                    shape,
                    at -> (!nullMask && Objects.equals(true, mask.element().apply(at.subList(0, covered))) ? a : b)
                            .element()
                            .apply(at));
            // The first rows each lack one argument.
            if (row < 4) {
                Arrays.fill(values, 2 * row, Math.min(2 * row + 2, values.length), null);
            }
            rows.add(RowFactory.create(values));
            expected.add(Arrays.asList(
                    row == 1 || row == 2 ? null : picked.nested(), row >= 1 && row <= 3 ? null : picked.flat()));
        }
        try (Session session = new Session(profile)) {
            Tensors.view(
                    session,
                    "condition %s, flat_condition %s, a %3$s, flat_a array<int>, b %3$s, flat_b array<int>, shape array<int>"
                            .formatted(
                                    TestTensor.type("boolean", covered),
                                    TestTensor.type("boolean", Math.min(covered, 1)),
                                    TestTensor.type("int", rank)),
                    rows);
            Tensors.assertGives(session, "SELECT " + BOTH_FORMS + " FROM t", expected);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            tinyint; 1, 127, 2, 0, -128
            smallint; 1, 256, 2, 0, -1
            int; 1, 2147483647, 2, 0, -1
            bigint; 1, 4294967296, 2, 0, -4294967295
            float; '1', 'NaN', 'Infinity', '0.99999994', '-Infinity'
            double; '1', 'NaN', '1.5', '0.9999999999999999', '-1'
            decimal(5, 2); 1, 1.01, 999, 0.99, -1
            decimal(38, 30); '1', '2', '99', '0.999999999999999999999999999999', '-1'
            """)
    void picksAWhereAMaskIsAtLeastOne(String type, String mask) {
        try (Session session = new Session()) {
            session.run("CREATE TABLE masks USING parquet AS SELECT cast(array(%s, null) AS array<%s>) mask"
                    .formatted(mask, type));
            Tensors.assertGives(
                    session,
                    "SELECT tensor_where(mask, array(1, 2, 3, 4, 5, 6), array(0, 0, 0, 0, 0, 0)), tensor_where(mask[0], array(1), array(0)) FROM masks",
                    List.of(List.of(List.of(1, 2, 3, 0, 0, 0), List.of(1))));
        }
    }

    @Test
    void picksBBelowANullArrayOfTheCondition() {
        try (Session session = new Session()) {
            Tensors.view(
                    session,
                    "mask array<array<boolean>>",
                    List.of(RowFactory.create(Arrays.asList(null, List.of(true, false)))));
            Tensors.assertGives(
                    session,
                    "SELECT tensor_where(mask, array(array(1, 2), array(3, 4)), array(array(5, 6), array(7, 8))) FROM t",
                    List.of(List.of(List.of(List.of(5, 6), List.of(3, 8)))));
        }
    }

    @Test
    void movesWideElementsAndFusesWithATransposition() {
        try (Session session = new Session()) {
            session.run(
                    "CREATE TABLE pairs USING parquet AS SELECT id, array(id * 1e20BD, null, 2, 3) a, array(4, id * -1e20BD, 5, null) b FROM range(3)");
            String sql =
                    "SELECT tensor_where(array(id = 1, id = 2), tensor_transpose(a, array(2, 2), array(1, 0)), b, array(2, 2)) FROM pairs WHERE id = 1";
            assertEquals(
                    List.of("([100000000000000000000, 2, 5, null])"),
                    session.compare(sql).assertAllOnGpu().rows());
        }
    }

    @Test
    void widensAAndBAsIfDoes() {
        try (Session session = new Session()) {
            Result result = session.compare(
                    "SELECT tensor_where(id = 0, array(1), array(2.5D)), tensor_where(NULL, array(id), array(7)), tensor_where(true, NULL, array(id)) FROM range(2)");
            assertEquals(List.of("([1.0], [7], null)", "([2.5], [7], null)"), result.rows());
        }
    }
}
