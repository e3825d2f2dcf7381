package dev.sparkwebgpu.kernels.op.aggregate;

import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.PrefixSum;
import dev.sparkwebgpu.kernels.op.aggregate.Reduction.Runs.Part;
import dev.sparkwebgpu.kernels.op.cells.Cells;
import dev.sparkwebgpu.kernels.op.cells.HashedRows;
import dev.sparkwebgpu.kernels.op.cells.MergeSort;
import dev.sparkwebgpu.kernels.op.cells.RadixSort;
import dev.sparkwebgpu.kernels.op.cells.RowSlice;
import dev.sparkwebgpu.kernels.op.cells.Segments;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.IntBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reduces the elements of a slice's lists by the groups of their rows.
 *
 * @param behindRows the buffer that holds the slice, with the room that is left in it
 * @param layouts gives a column that the slice has, followed by its children
 * @param groupOfRow the address of each row's group, or 0 if there is only one
 */
record ElementGrouping(
        RowSlice slice, Arena behindRows, Function<Output, List<ColumnLayout>> layouts, int groupOfRow, int groups) {
    private static final KernelSource KERNEL = WgslLibrary.kernel("aggregate/elements");
    private static final int NUMBER = 0;
    private static final int FIND_STARTS = 1;
    private static final int UPDATE_RANKS = 2;
    private static final int GATHER = 3;

    /** Returns the address of a {@link Reduction.Ranks}, in the next words of scratch. */
    int ranks(NestedState.Sketched state) {
        int ranks = slice.scratch().allocate((long) groups * state.sketch().registers());
        slice.commands().clear(slice.scratch().since(ranks));
        List<ColumnLayout> list = layouts.apply(state.input());
        forEachElement(
                UPDATE_RANKS,
                list,
                ranks,
                words(list.get(1).values()),
                state.sketch().registers());
        return ranks;
    }

    /** Fills a {@link Reduction.Starts}, which is all zeros. Returns the address of its order, in the next words of scratch. */
    int order(NestedState.Collected state, int starts) {
        List<ColumnLayout> list = layouts.apply(state.input());
        int elements = list.get(1).length();
        if (elements == 0) {
            return starts;
        }
        int mark = slice.scratch().mark();
        int inputMark = behindRows.mark();
        int numbers = numbered(list, 0);
        Output identities = state.identities();
        if (identities != null) {
            List<Cells.Column> keys = List.of(
                    columnOf(numbers, elements),
                    new Cells.Column(
                            (ScalarType) identities.children().get(0).type(),
                            layouts.apply(identities).get(1)));
            HashedRows hashed = HashedRows.of(over(elements), keys, null);
            slice.scratch().release(hashed.numbers());
            behindRows.release(inputMark);
            numbers = numbered(list, hashed.firsts());
        }
        slice.scratch().release(mark);
        int order = RadixSort.record(over(elements), numbers, groups + 1);
        findStarts(elements, order, numbers, starts);
        behindRows.release(inputMark);
        return order;
    }

    /** Returns the address of each part, in the next words of scratch. */
    Map<Part, Integer> runs(NestedState.Counted state) {
        List<ColumnLayout> list = layouts.apply(state.input());
        int elements = list.get(1).length();
        int starts = slice.scratch().allocate(groups + 1L);
        slice.commands().clear(slice.scratch().since(starts));
        if (elements == 0) {
            return Stream.of(Part.values()).collect(Collectors.toMap(part -> part, part -> starts));
        }
        int inputMark = behindRows.mark();
        int numbers = numbered(list, 0);
        ScalarType type =
                (ScalarType) state.input().type().children().get(0).children().get(0);
        List<Cells.Column> keys = List.of(columnOf(numbers, elements), new Cells.Column(type, list.get(2)));
        int order = MergeSort.record(
                over(elements),
                keys.stream().map(key -> new MergeSort.Key(key, false, true)).toList());
        findStarts(elements, order, numbers, starts);
        Segments runs = Segments.record(over(elements), order, keys);
        int totals = slice.scratch().allocate(elements + 1L);
        forEachElement(GATHER, list, totals, order, words(list.get(3).values()));
        PrefixSum.record(slice.device(), slice.commands(), slice.scratch(), totals, elements);
        behindRows.release(inputMark);
        return Map.of(
                Part.ORDER,
                order,
                Part.GROUP_STARTS,
                starts,
                Part.RUN_OF_PLACE,
                runs.numbers(),
                Part.RUN_STARTS,
                runs.starts(),
                Part.TOTALS,
                totals);
    }

    private static Cells.Column columnOf(int numbers, int elements) {
        return new Cells.Column(Primitive.INT, new ColumnLayout(elements, 0, (long) numbers * Integer.BYTES, 0, 0));
    }

    private void findStarts(int elements, int order, int numbers, int starts) {
        over(elements).dispatch(KERNEL, groups + 1L, IntBuffer.wrap(new int[] {
            FIND_STARTS, groups + 1, elements, 0, 0, 0, starts, order, numbers
        }));
    }

    /** Returns the address behind the rows of each element's group. Hashing and sorting cannot read their keys from scratch. */
    private int numbered(List<ColumnLayout> list, int firsts) {
        int numbers = slice.scratch().allocate(list.get(1).length());
        forEachElement(NUMBER, list, numbers, firsts, 0);
        int copy = behindRows.append(slice.commands(), slice.scratch().since(numbers));
        slice.scratch().release(numbers);
        return copy;
    }

    private RowSlice over(int elements) {
        return new RowSlice(
                slice.device(),
                slice.commands(),
                new DeviceBatch(behindRows.since(0), elements, List.of()),
                slice.scratch());
    }

    private void forEachElement(int step, List<ColumnLayout> list, int output, int first, int second) {
        int elements = list.get(1).length();
        slice.dispatch(KERNEL, elements, IntBuffer.wrap(new int[] {
            step, elements, slice.rows(), words(list.get(0).values()), groupOfRow, groups, output, first, second
        }));
    }

    private static int words(long bytes) {
        return (int) (bytes / Integer.BYTES);
    }
}
