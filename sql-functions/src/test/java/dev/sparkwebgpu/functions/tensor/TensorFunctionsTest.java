package dev.sparkwebgpu.functions.tensor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.SparkRuntimeException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The CPU implementations of the tensor functions, and their checks of shapes. */
class TensorFunctionsTest {
    private static final String FLAT = "ARRAY<INT>";
    private static final String NESTED = "ARRAY<ARRAY<INT>>";

    private static ArrayData array(Object... elements) {
        return new GenericArrayData(elements);
    }

    private static Expression literal(String type, Object value) {
        return new Literal(value, DataType.fromDDL(type));
    }

    private static Expression ints(Object... elements) {
        return literal(FLAT, array(elements));
    }

    private static TensorFunction transpose(Expression... arguments) {
        return new TensorTranspose(Scala.seq(List.of(arguments)));
    }

    private static TensorFunction where(Expression... arguments) {
        return TensorWhere.widening(Scala.seq(List.of(arguments)));
    }

    private static Object evaluate(TensorFunction call) {
        call.check();
        return toLists(call.eval(InternalRow.empty()), call.dataType());
    }

    private static Object toLists(Object value, DataType type) {
        if (value instanceof ArrayData array && type instanceof ArrayType arrayType) {
            DataType element = arrayType.elementType();
            return IntStream.range(0, array.numElements())
                    .mapToObj(index -> array.isNullAt(index) ? null : toLists(array.get(index, element), element))
                    .toList();
        }
        return value;
    }

    private static void assertRefused(String cause, TensorFunction call) {
        String message =
                assertThrows(SparkRuntimeException.class, () -> evaluate(call)).getMessage();
        assertTrue(message.contains(cause), message);
    }

    /** The axis of 70 elements is longer than one output run, and than the least bulk copy. */
    @ParameterizedTest
    @CsvSource({"0, 1, 2", "0, 2, 1", "1, 0, 2", "1, 2, 0", "2, 0, 1", "2, 1, 0"})
    void aFlatTransposeMovesEachElementToItsPermutedPosition(int first, int second, int third) {
        int[] shape = {3, 70, 2};
        int[] strides = {140, 2, 1};
        List<Integer> values = IntStream.range(0, 420)
                .mapToObj(index -> index % 13 == 0 ? null : index)
                .toList();
        List<Integer> expected = new ArrayList<>();
        for (int i = 0; i < shape[first]; i++) {
            for (int j = 0; j < shape[second]; j++) {
                for (int k = 0; k < shape[third]; k++) {
                    expected.add(values.get(i * strides[first] + j * strides[second] + k * strides[third]));
                }
            }
        }
        assertEquals(expected, evaluate(transpose(ints(values.toArray()), ints(3, 70, 2), ints(first, second, third))));
    }

    @Test
    void aNestedTransposeReturnsNestedArrays() {
        assertEquals(
                List.of(List.of(1, 4), List.of(2, 5), List.of(3, 6)),
                evaluate(transpose(literal(NESTED, array(array(1, 2, 3), array(4, 5, 6))), ints(1, 0))));
        assertEquals(List.of(), evaluate(transpose(literal(NESTED, array(array(), array())), ints(1, 0))));
        assertNull(evaluate(transpose(literal(NESTED, null), ints(1, 0))));
    }

    @Test
    void badShapesAndPermutationsAreNamed() {
        assertRefused("[2, 2] needs 4 elements, but `values` has 3", transpose(ints(1, 2, 3), ints(2, 2), ints(1, 0)));
        assertRefused("has -1, which is not the size of an axis", transpose(ints(1), ints(-1, -1), ints(1, 0)));
        assertRefused("[1, 1] is not a permutation", transpose(ints(1), ints(1, 1), ints(1, 1)));
        assertRefused(
                "the array at [1] has 1 elements, but that at [0] has 2",
                transpose(literal(NESTED, array(array(1, 2), array(3))), ints(1, 0)));
    }

    @Test
    void aShapeWhoseProductOverflowsDoesNotMatchAnEmptyArray() {
        int size = 1 << 16;
        assertRefused(
                "needs 18446744073709551616 elements",
                transpose(ints(), ints(size, size, size, size), ints(0, 1, 2, 3)));
    }

    @Test
    void whereTakesTheFirstTensorForAtLeastOneOrNan() {
        Expression condition = literal("ARRAY<DOUBLE>", array(1.0, 0.99, Double.NaN, null, -2.0));
        assertEquals(
                List.of(1, -2, 3, -4, -5), evaluate(where(condition, ints(1, 2, 3, 4, 5), ints(-1, -2, -3, -4, -5))));
    }

    @Test
    void aShorterConditionCoversTheLeadingAxes() {
        Expression a = ints(1, 2, 3, 4, 5, 6);
        Expression b = ints(0, 0, 0, 0, 0, 0);
        assertEquals(List.of(0, 0, 0, 4, 5, 6), evaluate(where(ints(0, 1), a, b, ints(2, 3))));
        assertRefused("its 3 elements do not cover leading axes", where(ints(0, 1, 0), a, b, ints(2, 3)));
    }

    @Test
    void whereWidensItsTensorsToOneType() {
        TensorFunction call = where(ints(1, 0), ints(1, 2), literal("ARRAY<BIGINT>", array(3L, 1L << 40)));
        assertEquals(DataTypes.createArrayType(DataTypes.LongType), call.dataType());
        assertEquals(List.of(1L, 1L << 40), evaluate(call));
    }
}
