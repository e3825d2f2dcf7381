package dev.sparkwebgpu.functions.tensor;

import dev.sparkwebgpu.functions.Argument;
import java.util.List;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;

/** Reads the condition of {@code tensor_where} as flags: true picks {@code a}. A null at any depth picks {@code b}. */
final class Masks {
    private static final Decimal ONE = Decimal.apply(1);

    private Masks() {}

    static void checkType(Argument parameter, DataType type, int mostRank) {
        TensorType mask = TensorType.of(type);
        DataType element = mask.element();
        if (!(element instanceof BooleanType || element instanceof NumericType || element instanceof NullType)) {
            throw parameter.wrongType("booleans or numbers", type);
        }
        if (mask.rank() > mostRank) {
            throw parameter.invalid("its rank is " + mask.rank() + ", but that of `a` and `b` is " + mostRank);
        }
    }

    static boolean[] ofScalar(@Nullable Object condition, DataType type) {
        return read(new GenericArrayData(new Object[] {condition}), type);
    }

    /** Reads a flat condition, which has an entry for each index of one or more leading axes. */
    static boolean[] ofFlat(Argument parameter, ArrayData condition, DataType element, List<Integer> shape) {
        for (int rank = 1; rank <= shape.size(); rank++) {
            if (Shapes.elements(shape.subList(0, rank)) == condition.numElements()) {
                return read(condition, element);
            }
        }
        throw parameter.invalid(
                "its " + condition.numElements() + " elements do not cover leading axes of the shape " + shape);
    }

    /** Reads a nested condition, whose shape must be {@code leading}. */
    static boolean[] ofNested(Argument parameter, ArrayData condition, DataType element, List<Integer> leading) {
        boolean[] mask = new boolean[(int) Shapes.elements(leading)];
        fill(parameter, condition, element, leading, 0, 0, mask);
        return mask;
    }

    private static void fill(
            Argument parameter,
            ArrayData array,
            DataType element,
            List<Integer> shape,
            int depth,
            int number,
            boolean[] mask) {
        int length = shape.get(depth);
        if (array.numElements() != length) {
            String which = depth == 0 ? "it" : "its array at " + Tensor.coordinates(number, shape.subList(0, depth));
            throw parameter.invalid("%s has %d elements, but axis %d of `a` has %d"
                    .formatted(which, array.numElements(), depth, length));
        }
        for (int index = 0; index < length; index++) {
            if (depth == shape.size() - 1) {
                mask[number * length + index] = picks(array, index, element);
            } else if (!array.isNullAt(index)) {
                fill(parameter, array.getArray(index), element, shape, depth + 1, number * length + index, mask);
            }
        }
    }

    private static boolean[] read(ArrayData array, DataType element) {
        boolean[] mask = new boolean[array.numElements()];
        for (int index = 0; index < mask.length; index++) {
            mask[index] = picks(array, index, element);
        }
        return mask;
    }

    /** Whether an element is true or at least 1. NaN counts as greater than every number, as in Spark. */
    private static boolean picks(ArrayData array, int index, DataType type) {
        if (array.isNullAt(index)) {
            return false;
        }
        if (type instanceof BooleanType) {
            return array.getBoolean(index);
        }
        if (type instanceof DecimalType decimal) {
            return array.getDecimal(index, decimal.precision(), decimal.scale()).compare(ONE) >= 0;
        }
        if (type instanceof FractionalType) {
            return Double.compare(type instanceof FloatType ? array.getFloat(index) : array.getDouble(index), 1) >= 0;
        }
        return switch (type.defaultSize()) {
            case Byte.BYTES -> array.getByte(index) >= 1;
            case Short.BYTES -> array.getShort(index) >= 1;
            case Integer.BYTES -> array.getInt(index) >= 1;
            default -> array.getLong(index) >= 1;
        };
    }
}
