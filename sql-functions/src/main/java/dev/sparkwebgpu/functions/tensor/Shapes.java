package dev.sparkwebgpu.functions.tensor;

import dev.sparkwebgpu.functions.Argument;
import dev.sparkwebgpu.kernels.op.transpose.Transposition;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NullType;
import org.jspecify.annotations.Nullable;

/** Reads and checks the arguments that are lists of whole numbers: shapes and permutations. */
final class Shapes {
    private Shapes() {}

    static void checkType(Argument parameter, DataType type) {
        TensorType list = TensorType.of(type);
        boolean isNull = list.element() instanceof NullType;
        if (!(isNull && list.rank() == 0)
                && !(list.rank() == 1 && (isNull || list.element() instanceof IntegralType))) {
            throw parameter.wrongType("an array of integers", type);
        }
    }

    static List<Integer> shape(Argument parameter, ArrayData value, DataType type, int mostRank) {
        List<@Nullable Long> numbers = numbers(parameter, value, type, mostRank);
        List<Integer> sizes = new ArrayList<>(numbers.size());
        for (Long size : numbers) {
            if (size == null || size < 0 || size > Integer.MAX_VALUE) {
                throw parameter.invalid(numbers + " has " + size + ", which is not the size of an axis");
            }
            sizes.add(size.intValue());
        }
        return sizes;
    }

    static List<Integer> permutation(Argument parameter, ArrayData value, DataType type) {
        List<@Nullable Long> numbers = numbers(parameter, value, type, Transposition.MOST_AXES);
        List<Integer> axes = new ArrayList<>(numbers.size());
        for (Long axis : numbers) {
            if (axis == null || axis < 0 || axis >= numbers.size() || axes.contains(axis.intValue())) {
                throw parameter.invalid(numbers + " is not a permutation of the axes 0 to " + (numbers.size() - 1));
            }
            axes.add(axis.intValue());
        }
        return axes;
    }

    /** The number of elements in a tensor of this shape, capped at 2^31, which is more than any array holds. */
    static long elements(List<Integer> shape) {
        long product = 1;
        for (int size : shape) {
            product = Math.min(product * size, 1L << 31);
        }
        return product;
    }

    static void checkLength(Argument parameter, List<Integer> shape, Argument values, ArrayData array) {
        if (elements(shape) != array.numElements()) {
            BigInteger needed = shape.stream().map(BigInteger::valueOf).reduce(BigInteger.ONE, BigInteger::multiply);
            throw parameter.invalid(
                    shape + " needs " + needed + " elements, but `" + values.name() + "` has " + array.numElements());
        }
    }

    private static List<@Nullable Long> numbers(Argument parameter, ArrayData value, DataType type, int mostRank) {
        if (value.numElements() == 0 || value.numElements() > mostRank) {
            throw parameter.invalid(
                    "it has " + value.numElements() + " axes, but the rank must be from 1 to " + mostRank);
        }
        DataType element = ((ArrayType) type).elementType();
        List<@Nullable Long> numbers = new ArrayList<>(value.numElements());
        for (int index = 0; index < value.numElements(); index++) {
            numbers.add(value.isNullAt(index) ? null : ((Number) value.get(index, element)).longValue());
        }
        return numbers;
    }
}
