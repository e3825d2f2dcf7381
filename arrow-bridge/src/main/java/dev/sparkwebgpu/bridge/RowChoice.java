package dev.sparkwebgpu.bridge;

import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An ordered selection of a vector's rows: either a range of rows, or a slice of an array of row numbers. */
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

    /** All of that many rows, from the last to the first. */
    public static RowChoice backwards(int count) {
        return listed(IntStream.range(0, count).map(row -> count - 1 - row).toArray(), 0, count);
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

    /**
     * Selects the list elements or text bytes of these rows. {@code offset} gives the position at which a row's
     * contents begin.
     */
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

    /** The length of the runs of adjacent rows: all rows for a range, and 1 for listed rows. */
    int stretch() {
        return numbers == null ? count : 1;
    }
}
