package dev.sparkwebgpu.kernels.op.transpose;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A reordering of the axes of a row-major tensor.
 *
 * @param shape the sizes of the input's axes
 * @param permutation for each axis of the output, the axis of the input that it is
 */
public record Transposition(List<Integer> shape, List<Integer> permutation) {
    public static final int MOST_AXES = 6;

    /** An axis of the output, with the elements that a step along it passes in the input and in the output. */
    public record Axis(int size, int inputStride, int outputStride) {}

    public Transposition {
        shape = List.copyOf(shape);
        permutation = List.copyOf(permutation);
        if (shape.size() > MOST_AXES || shape.stream().anyMatch(size -> size < 0)) {
            throw new IllegalArgumentException(shape + " is not a shape of at most " + MOST_AXES + " axes");
        }
        if (permutation.size() != shape.size()
                || !IntStream.range(0, shape.size()).allMatch(permutation::contains)) {
            throw new IllegalArgumentException(permutation + " is not a permutation of the axes of " + shape);
        }
    }

    public static Transposition ofMatrix(int rows, int columns) {
        return new Transposition(List.of(rows, columns), List.of(1, 0));
    }

    public int elements() {
        return shape.contains(0) ? 0 : shape.stream().reduce(1, Math::multiplyExact);
    }

    /**
     * The fewest axes that describe the same move, from the output's innermost outwards: those of size 1 are left out,
     * and those that stay adjacent are merged. The tensor must not be empty.
     */
    public List<Axis> mergedAxes() {
        List<Axis> axes = new ArrayList<>();
        int outputStride = 1;
        for (int position = shape.size() - 1; position >= 0; position--) {
            int source = permutation.get(position);
            int size = shape.get(source);
            int inputStride = shape.subList(source + 1, shape.size()).stream().reduce(1, Math::multiplyExact);
            Axis inner = axes.isEmpty() ? null : axes.get(axes.size() - 1);
            if (inner != null && inner.size() * inner.inputStride() == inputStride) {
                axes.set(axes.size() - 1, new Axis(inner.size() * size, inner.inputStride(), inner.outputStride()));
            } else if (size > 1) {
                axes.add(new Axis(size, inputStride, outputStride));
            }
            outputStride *= size;
        }
        return axes.isEmpty() ? List.of(new Axis(1, 1, 1)) : axes;
    }
}
