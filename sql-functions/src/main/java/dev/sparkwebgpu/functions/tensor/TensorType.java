package dev.sparkwebgpu.functions.tensor;

import dev.sparkwebgpu.functions.Argument;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;

/**
 * A Spark type seen as nested arrays around an element type.
 *
 * @param rank how deeply the arrays are nested; 0 for a type that is not an array
 */
record TensorType(int rank, DataType element, boolean containsNull) {
    static TensorType of(DataType type) {
        if (!(type instanceof ArrayType array)) {
            return new TensorType(0, type, true);
        }
        TensorType inner = of(array.elementType());
        return new TensorType(
                inner.rank + 1, inner.element, inner.rank == 0 ? array.containsNull() : inner.containsNull);
    }

    /** Checks that an argument has from 1 to {@code mostRank} levels of arrays around fixed-width elements. */
    static TensorType checked(Argument parameter, DataType type, int mostRank) {
        TensorType tensor = of(type);
        if (tensor.rank == 0 || !(tensor.element instanceof DecimalType || UnsafeRow.isFixedLength(tensor.element))) {
            throw parameter.wrongType("an array of numbers, booleans, dates, timestamps or intervals", type);
        }
        if (tensor.rank > mostRank) {
            throw mostRank == 1
                    ? parameter.wrongType("a flat array when a shape is given", type)
                    : parameter.invalid("its rank is " + tensor.rank + ", but the most is " + mostRank);
        }
        return tensor;
    }

    /** The Spark type of a result. Its elements may be null, but its inner arrays may not. */
    DataType toSpark() {
        DataType type = element;
        for (int depth = 0; depth < rank; depth++) {
            type = new ArrayType(type, depth == 0 && containsNull);
        }
        return type;
    }
}
