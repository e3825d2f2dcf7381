package dev.sparkwebgpu.kernels.op.window;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.op.aggregate.Combine;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;

/**
 * A {@link Combine} that the device computes over each row's frame. The result is a column of ints, called the head,
 * and then a column for each of the {@link #parts}. The head is 0 if no row has a value. Otherwise, for a pick it is
 * the row plus one, and for a binned sum the highest top bin plus one.
 *
 * @param leaves the operand numbers of the inputs. A row has a value if its first input is not null
 */
record Fold(Combine combine, WindowFrame frame, List<Integer> leaves) implements Serializable {
    List<ScalarType> parts() {
        if (combine instanceof Combine.Sum sum) {
            return List.of(sum.type());
        }
        return Collections.nCopies(combine instanceof Combine.BinnedSum ? leaves.size() - 1 : 0, Primitive.LONG);
    }

    /** The words for each row that come before a column of the result. The head is column 0. */
    int wordsBefore(int column) {
        return column == 0
                ? 0
                : 1
                        + parts().stream()
                                        .limit(column - 1L)
                                        .mapToInt(ScalarType::bits)
                                        .sum()
                                / Integer.SIZE;
    }

    int resultWords() {
        return wordsBefore(1 + parts().size());
    }
}
