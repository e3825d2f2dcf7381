package dev.sparkwebgpu.bridge;

import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some rows of a vector, in order: a range of them, or a range of a list of their numbers. */
public final class RowChoice {
    private final int @Nullable [] numbers;
    private final int first;
    private final int count;

    private RowChoice(int @Nullable [] numbers, int first, int count) {
        this.numbers = numbers;
        this.first = first;
        this.count = count;
    }

    public static RowChoice range(int first, int count) {
        return new RowChoice(null, first, count);
    }

    static RowChoice listed(int[] numbers, int first, int count) {
        return new RowChoice(numbers, first, count);
    }

    public int count() {
        return count;
    }

    int row(int index) {
        return numbers == null ? first + index : numbers[first + index];
    }

    /** The elements or bytes of these rows, given where those of each row begin. */
    RowChoice contents(IntUnaryOperator offset) {
        if (numbers == null) {
            return range(offset.applyAsInt(first), offset.applyAsInt(first + count) - offset.applyAsInt(first));
        }
        int[] elements = IntStream.range(0, count)
                .map(this::row)
                .flatMap(row -> IntStream.range(offset.applyAsInt(row), offset.applyAsInt(row + 1)))
                .toArray();
        return listed(elements, 0, elements.length);
    }

    /** How many rows from each one on are known to follow each other. */
    int stretch() {
        return numbers == null ? count : 1;
    }
}
