package dev.sparkwebgpu.kernels.op.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.cells.Cells;
import dev.sparkwebgpu.kernels.op.cells.HashedRows;
import dev.sparkwebgpu.kernels.op.cells.RowSlice;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.IntBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Numbers the groups of one batch, and reduces its columns. The kernels are the same for every query. */
final class Grouping {
    private static final int ROWS_PER_INVOCATION = 16;
    private static final String CONSTANTS = """
            const PRIVATE_SLOTS = 256u;
            const ROWS_PER_INVOCATION = %su;
            """.formatted(ROWS_PER_INVOCATION);
    private static final KernelSource NUMBER_GROUPS = WgslLibrary.kernel("aggregate/number_groups");
    private static final KernelSource SUM =
            Cells.kernel("aggregate/sum", CONSTANTS + "const MOST_BINS = " + Moments.SQUARE_BINS + ";\n");
    private static final KernelSource PICK = Cells.kernel("aggregate/pick", CONSTANTS + PickOrder.WGSL);

    /** The word addresses in scratch of a reduction's column. {@code validity} is 0 if it has no nulls. */
    record Place(int validity, int values) {}

    private final RowSlice input;
    private final Arena scratch;
    private final Function<Output, List<ColumnLayout>> columns;
    private final Map<Reduction, Place> places = new HashMap<>();
    private int groupOfRow;
    private int numbers;
    private int groups = 1;

    Grouping(RowSlice input, Function<Output, List<ColumnLayout>> columns) {
        this.input = input;
        this.columns = columns;
        scratch = input.scratch();
    }

    /** Finds the groups, and returns how many there are. This waits for the device, unless there are no keys. */
    int findGroups(List<Expr> keys) {
        if (keys.isEmpty()) {
            return groups;
        }
        HashedRows hashed = HashedRows.of(input, keys.stream().map(this::column).toList(), null);
        scratch.release(hashed.table());
        groupOfRow = hashed.firsts();
        numbers = hashed.numbers();
        groups = hashed.groups();
        return groups;
    }

    /** Computes reductions, each after those that it depends on, into the next words of scratch. */
    Map<Reduction, Place> reduce(List<Reduction> all, Arena behindRows) {
        List<Reduction> reductions = all.stream()
                .filter(reduction -> !(reduction instanceof Reduction.OfElements))
                .toList();
        int mark = scratch.mark();
        for (Reduction reduction : reductions) {
            boolean isSum = reduction instanceof Reduction.Sum || reduction instanceof Reduction.Bin;
            places.put(
                    reduction,
                    new Place(
                            isSum ? scratch.allocateBits(groups) : 0,
                            scratch.allocateBits(
                                    (long) groups * reduction.type().bits())));
        }
        input.commands().clear(scratch.since(mark));
        for (Reduction reduction : reductions) {
            if (reduction instanceof Reduction.Pick pick) {
                pick(pick);
            } else if (reduction instanceof Reduction.Sum sum) {
                sum(sum, sum.kind(), 0, null, List.of(sum.value()));
            } else if (reduction instanceof Reduction.Bin bin) {
                sum(bin, Reduction.Sum.Kind.ADD, bin.below(), bin.highest(), bin.bins());
            } else {
                input.dispatchOnScratch(
                        NUMBER_GROUPS,
                        input.rows(),
                        groupOfRow,
                        numbers,
                        place(reduction).values());
            }
        }
        ElementGrouping elements = new ElementGrouping(input, behindRows, columns, groupOfRow, groups);
        for (Reduction reduction : all) {
            if (reduction instanceof Reduction.Starts starts) {
                int address = scratch.allocate(groups + 1L);
                input.commands().clear(scratch.since(address));
                places.put(starts, new Place(0, address));
                places.put(
                        starts.order(),
                        new Place(0, elements.order(starts.order().of(), address)));
            } else if (reduction instanceof Reduction.Ranks ranks) {
                places.put(ranks, new Place(0, elements.ranks(ranks.of())));
            } else if (reduction instanceof Reduction.Runs runs && !places.containsKey(runs)) {
                elements.runs(runs.of())
                        .forEach((part, address) ->
                                places.put(new Reduction.Runs(runs.of(), part), new Place(0, address)));
            }
        }
        return places;
    }

    private void pick(Reduction.Pick pick) {
        IntBuffer parameters = Cells.parameters(9)
                .put(new int[] {
                    input.rows(), groupOfRow, place(pick).values(), pick.order().code()
                })
                .put(column(pick.by()).words())
                .put(column(pick.by()).isFloat() ? 1 : 0);
        dispatchOnTiles(PICK, parameters);
    }

    private void sum(
            Reduction sum, Reduction.Sum.Kind kind, int bin, Reduction.@Nullable Pick highest, List<Expr> values) {
        IntBuffer parameters = Cells.parameters(12 + 4 * Moments.SQUARE_BINS)
                .put(new int[] {
                    input.rows(), groupOfRow, place(sum).validity(), place(sum).values()
                })
                .put(new int[] {sum.type().bits() / Integer.SIZE, kind.code, bin})
                .put(highest == null ? 0 : place(highest).values())
                .put(highest == null ? new int[4] : column(highest.by()).words());
        values.forEach(value -> parameters.put(column(value).words()));
        dispatchOnTiles(SUM, parameters);
    }

    private Place place(Reduction reduction) {
        return requireNonNull(places.get(reduction));
    }

    private Cells.Column column(Expr value) {
        return new Cells.Column(value.type(), columns.apply(Output.of(value, 0)).get(0));
    }

    private void dispatchOnTiles(KernelSource kernel, IntBuffer parameters) {
        input.dispatch(kernel, Sizes.ceilDiv(input.rows(), ROWS_PER_INVOCATION), parameters);
    }

    static List<KernelSource> commonKernels() {
        return List.of(SUM, PICK, NUMBER_GROUPS);
    }
}
