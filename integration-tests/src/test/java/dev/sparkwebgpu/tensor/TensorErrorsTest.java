package dev.sparkwebgpu.tensor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.compare.Result;
import dev.sparkwebgpu.compare.Session;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.AnalysisException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TensorErrorsTest {
    private static final String CONDITION = "INVALID_PARAMETER_VALUE.PATTERN";

    private static void assertNames(String message, String call, String parameter, String cause) {
        String expected =
                "`%s` in `%s` is invalid: %s".formatted(parameter, call.substring(0, call.indexOf('(')), cause);
        assertTrue(message.contains(expected), message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            tensor_transpose(id, array(0)); nested; expects an array of numbers, booleans, dates, timestamps or intervals, but has the type "BIGINT"
            tensor_transpose(array('x'), array(1), array(0)); values; expects an array of numbers
            tensor_transpose(array(array(id)), array(1), array(0)); values; expects a flat array when a shape is given
            tensor_transpose(array(array(array(array(array(array(array(id))))))), array(0)); nested; its rank is 7, but the most is 6
            tensor_transpose(array(id), array(1, 1, 1, 1, 1, 1, 1), array(0)); shape; it has 7 axes, but the rank must be from 1 to 6
            tensor_transpose(array(id), array(), array(0)); shape; it has 0 axes
            tensor_transpose(array(id), array(-1, -1), array(1, 0)); shape; [-1, -1] has -1, which is not the size of an axis
            tensor_transpose(array(id), array(1.5), array(0)); shape; expects an array of integers
            tensor_transpose(array(array(id)), array(1, 1)); perm; [1, 1] is not a permutation of the axes 0 to 1
            tensor_transpose(array(array(id)), array(0, null)); perm; [0, null] is not a permutation
            tensor_transpose(array(array(id)), array(0, 4294967297)); perm; [0, 4294967297] is not a permutation
            tensor_transpose(array(array(id)), array(2, 1, 0)); perm; [2, 1, 0] has 3 axes, but the tensor has 2
            tensor_transpose(array(id), array(1), array(1, 0)); perm; [1, 0] has 2 axes, but the tensor has 1
            tensor_transpose(array(id), 0); perm; expects an array of integers
            tensor_where('yes', array(id), array(id)); condition; expects booleans or numbers, but has the type "STRING"
            tensor_where(array(array(true)), array(id), array(id)); condition; its rank is 2, but that of `a` and `b` is 1
            tensor_where(true, id, id); a; expects an array
            tensor_where(true, array(id), array('1')); b; expects an array of numbers
            tensor_where(true, array(id), array(array(id))); b; expects the rank and element type of `a`
            tensor_where(true, array(array(array(array(array(id))))), NULL); a; its rank is 5, but the most is 4
            tensor_where(true, array(id), array(id), array(1, 1, 1, 1, 1)); shape; it has 5 axes, but the rank must be from 1 to 4
            """)
    void refusesAtAnalysis(String call, String parameter, String cause) {
        try (Session session = new Session()) {
            AnalysisException error = assertThrows(
                    AnalysisException.class, () -> session.spark().sql("SELECT " + call + " FROM range(1)"));
            assertEquals(CONDITION, error.getCondition());
            assertNames(error.getMessage(), call, parameter, cause);
        }
    }

    @Test
    void countsTheArguments() {
        try (Session session = new Session()) {
            AnalysisException error =
                    assertThrows(AnalysisException.class, () -> session.spark().sql("SELECT tensor_where(true)"));
            assertTrue(
                    error.getMessage().contains("`tensor_where` requires [3, 4] parameters but the actual number is 1"),
                    error.getMessage());
        }
    }

    /** Some software drivers end a loop early, and that must not pass for the end of the check. */
    @Test
    void findsARaggedArrayAfterVeryManyOthers() {
        try (Session session = new Session()) {
            session.run(
                    "CREATE TABLE t USING parquet AS SELECT transform(sequence(1, 70000), i -> if(i < 70000, array(i), array())) x");
            Result result = session.compare("SELECT tensor_transpose(x, array(1, 0)) FROM t");
            assertEquals(1, result.stages().size(), result::plan);
            assertTrue(result.message().contains("the array at [69999] has 0 elements"), result::message);
        }
    }

    /** In each case the column {@code x} has a good value, then a bad one. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            tensor_transpose(x, array(1, 2), array(1, 0)); array(1, 2); array(1); shape; [1, 2] needs 2 elements, but `values` has 1
            tensor_transpose(array(1, 2), x, array(1, 0)); array(1, 2); array(-1, -2); shape; [-1, -2] has -1
            tensor_transpose(array(1, 2), x, array(1, 0)); array(1, 2); array(2, null); shape; [2, null] has null
            tensor_transpose(array(1, 2), x, array(1, 0)); array(1, 2); array(2, 2147483647); shape; [2, 2147483647] needs 4294967294 elements
            tensor_transpose(array(1, 2), x, array(1, 0)); array(1, 2); array(2, 1, 1); perm; [1, 0] has 2 axes, but the tensor has 3
            tensor_transpose(array(1, 2), x, array(0)); array(2); array(4294967298); shape; [4294967298] has 4294967298
            tensor_transpose(x, array(1, 0)); array(array(1)); array(array(), array(1)); nested; it is ragged: the array at [1] has 1 elements, but that at [0] has 0
            tensor_transpose(x, array(1, 0)); array(array(1)); array(null, array(1)); nested; it is ragged: the array at [0] is null
            tensor_transpose(x, array(2, 1, 0)); array(); array(array(array(1), array(2)), array(array(3), array(4, 5))); nested; it is ragged: the array at [1, 1] has 2 elements, but that at [0, 0] has 1
            tensor_where(true, x, array(array(1), array(2))); array(array(1), array(2)); array(array(1), array()); a; it is ragged
            tensor_where(true, array(array(1)), x); array(array(1)); array(array(1, 2)); b; its shape is [1, 2], but that of `a` is [1, 1]
            tensor_where(x, array(1), array(2)); array(1); array(1, 1); condition; it has 2 elements, but axis 0 of `a` has 1
            tensor_where(x, array(array(1)), array(array(2))); array(array(1)); array(array()); condition; its array at [0] has 0 elements, but axis 1 of `a` has 1
            tensor_where(x, array(1, 2), array(3, 4), array(2, 1)); array(1, 0); array(1); condition; its 1 elements do not cover leading axes of the shape [2, 1]
            tensor_where(true, array(1), x, array(1)); array(1); array(1, 2); shape; [1] needs 1 elements, but `b` has 2
            tensor_where(true, array(1), array(2), x); array(1); array(1, 1, 1, 1, 1); shape; it has 5 axes
            """)
    void replaysABadRowAndRaisesItsError(String call, String good, String bad, String parameter, String cause) {
        try (Session session = new Session().set("spark.sql.ansi.enabled", false)) {
            session.run("CREATE TABLE t USING parquet AS SELECT id, if(id = 0, %s, %s) x FROM range(0, 2, 1, 1)"
                    .formatted(good, bad));
            // Even the size of a bad tensor is an error, though no element is read for it.
            for (String column : List.of(call, "size(" + call + ")")) {
                Result result = session.compare("SELECT " + column + " FROM t");
                assertEquals(Optional.of(CONDITION), result.error(), result::plan);
                assertEquals(1, result.stages().size(), result::plan);
                assertNames(result.message(), call, parameter, cause);
            }
            session.compare("SELECT " + call + " FROM t WHERE id % 2 = 0").assertAllOnGpu();
        }
    }
}
