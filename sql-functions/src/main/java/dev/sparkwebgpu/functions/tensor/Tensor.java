package dev.sparkwebgpu.functions.tensor;

import dev.sparkwebgpu.functions.Argument;
import dev.sparkwebgpu.kernels.op.transpose.Transposition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;

/** One row's tensor on the CPU, with its elements in row-major order. */
record Tensor(List<Integer> shape, DataType type, Elements elements) {
    // The length of one output run. The input cache lines that so short a run reads are still cached for the next run.
    private static final int RUN_LENGTH = 64;

    /** Reads nested arrays, which must not be ragged. Every axis inside an empty axis has size 0. */
    static Tensor ofNested(Argument parameter, ArrayData nested, TensorType type) {
        List<Integer> shape = new ArrayList<>(List.of(nested.numElements()));
        List<ArrayData> level = List.of(nested);
        while (shape.size() < type.rank()) {
            level = arraysInside(parameter, level, shape);
            shape.add(level.isEmpty() ? 0 : level.get(0).numElements());
        }
        int length = shape.get(shape.size() - 1);
        Elements elements = Elements.allocate(type.element(), Math.multiplyExact(level.size(), length));
        for (int index = 0; index < level.size(); index++) {
            elements.copy(level.get(index), index * length);
        }
        return new Tensor(shape, type.element(), elements);
    }

    private static List<ArrayData> arraysInside(Argument parameter, List<ArrayData> level, List<Integer> shape) {
        List<ArrayData> inside = new ArrayList<>();
        for (ArrayData outer : level) {
            for (int index = 0; index < outer.numElements(); index++) {
                if (outer.isNullAt(index)) {
                    throw parameter.invalid(
                            "it is ragged: the array at " + coordinates(inside.size(), shape) + " is null");
                }
                ArrayData array = outer.getArray(index);
                if (!inside.isEmpty() && array.numElements() != inside.get(0).numElements()) {
                    throw parameter.invalid("it is ragged: the array at %s has %d elements, but that at %s has %d"
                            .formatted(
                                    coordinates(inside.size(), shape),
                                    array.numElements(),
                                    coordinates(0, shape),
                                    inside.get(0).numElements()));
                }
                inside.add(array);
            }
        }
        return inside;
    }

    static List<Integer> coordinates(int index, List<Integer> shape) {
        Integer[] coordinates = new Integer[shape.size()];
        int left = index;
        for (int axis = shape.size() - 1; axis >= 0; axis--) {
            coordinates[axis] = left % shape.get(axis);
            left /= shape.get(axis);
        }
        return List.of(coordinates);
    }

    int size() {
        return (int) Shapes.elements(shape);
    }

    ArrayData toNested() {
        return nest(0, 0);
    }

    /** Builds one nested array. {@code number} counts the arrays at the same depth, in row-major order. */
    private ArrayData nest(int depth, int number) {
        int length = shape.get(depth);
        if (depth == shape.size() - 1) {
            Elements innermost = Elements.allocate(type, length);
            innermost.gather(elements, number * length, 1, 0, length);
            return innermost.array();
        }
        Object[] arrays = new Object[length];
        Arrays.setAll(arrays, index -> nest(depth + 1, number * length + index));
        return new GenericArrayData(arrays);
    }

    /** Transposes this tensor, which must not be empty. The axes come from {@link Transposition#mergedAxes}. */
    Elements transposed(List<Transposition.Axis> axes) {
        Elements result = Elements.allocate(type, size());
        Transposition.Axis inner = axes.get(0);
        int run = inner.inputStride() == 1 ? inner.size() : RUN_LENGTH;
        for (int first = 0; first < inner.size(); first += run) {
            move(
                    axes,
                    axes.size() - 1,
                    first * inner.inputStride(),
                    result,
                    first,
                    Math.min(run, inner.size() - first));
        }
        return result;
    }

    private void move(List<Transposition.Axis> axes, int depth, int from, Elements result, int to, int count) {
        Transposition.Axis axis = axes.get(depth);
        if (depth == 0) {
            result.gather(elements, from, axis.inputStride(), to, count);
            return;
        }
        for (int index = 0; index < axis.size(); index++) {
            move(axes, depth - 1, from + index * axis.inputStride(), result, to + index * axis.outputStride(), count);
        }
    }

    /**
     * Takes elements from this tensor where the mask is true, and from {@code other} elsewhere. Each entry of the mask
     * covers the same number of consecutive elements.
     */
    Tensor where(boolean[] mask, Tensor other) {
        Elements result = Elements.allocate(type, size());
        int covered = size() / Math.max(mask.length, 1);
        for (int index = 0; index < mask.length; index++) {
            result.gather(mask[index] ? elements : other.elements, index * covered, 1, index * covered, covered);
        }
        return new Tensor(shape, type, result);
    }
}
