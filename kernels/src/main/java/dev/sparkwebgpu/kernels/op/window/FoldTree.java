package dev.sparkwebgpu.kernels.op.window;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.op.aggregate.Combine;
import dev.sparkwebgpu.kernels.op.aggregate.PickOrder;
import dev.sparkwebgpu.kernels.op.aggregate.Summing;
import dev.sparkwebgpu.kernels.op.cells.Cells;
import dev.sparkwebgpu.kernels.op.cells.RowSlice;
import dev.sparkwebgpu.kernels.op.cells.Segments;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.IntBuffer;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Runs window/fold_tree.wgsl, which is the same for every query. */
final class FoldTree {
    private static final int MOST_LEAVES = 6;
    private static final int LEAVES = 0;
    private static final int BRANCHES = 1;
    private static final int FRAMES = 2;
    private static final Variant SUM = new Variant("fold_sum", 5, "");
    private static final Variant FOUR_BINS = new Variant("fold_bins", 9, "");
    private static final Variant FIVE_BINS = new Variant("fold_bins", 11, "");
    private static final Variant PICK = new Variant("fold_pick", 1, PickOrder.WGSL);

    private record Variant(KernelSource kernel, int nodeWords) {
        Variant(String file, int nodeWords, String needs) {
            this(
                    Cells.kernel(
                            "window/fold_tree",
                            WgslLibrary.resource("window/" + file + ".wgsl")
                                    + needs
                                    + "const NODE_WORDS = %su;\nconst MOST_LEAVES = %s;\n"
                                            .formatted(nodeWords, MOST_LEAVES)),
                    nodeWords);
        }

        static Variant of(Fold fold) {
            if (fold.combine() instanceof Combine.BinnedSum) {
                return fold.parts().size() == Summing.BINS ? FOUR_BINS : FIVE_BINS;
            }
            return fold.combine() instanceof Combine.Sum ? SUM : PICK;
        }
    }

    private final RowSlice slice;
    private final IntFunction<Cells.Column> operands;
    private final Function<Bound.Edge, Segments> segments;
    private final Map<RangeEnd, Integer> places;

    FoldTree(
            RowSlice slice,
            IntFunction<Cells.Column> operands,
            Function<Bound.Edge, Segments> segments,
            Map<RangeEnd, Integer> places) {
        this.places = places;
        this.slice = slice;
        this.operands = operands;
        this.segments = segments;
    }

    /** The scratch bytes for each row that the tree takes while a fold is computed. */
    static int scratchBytesPerRow(Fold fold) {
        return 2 * Variant.of(fold).nodeWords() * Integer.BYTES;
    }

    /** Computes a fold over some frame into the next words of scratch, and returns their address. */
    int record(Fold fold, WindowFrame frame) {
        int rows = slice.rows();
        Variant variant = Variant.of(fold);
        int results = slice.scratch().allocate((long) rows * fold.resultWords());
        int tree = slice.scratch().allocate(2L * rows * variant.nodeWords());
        IntBuffer shared = IntBuffer.allocate(17 + 4 * MOST_LEAVES)
                .put(new int[] {rows, tree, results})
                .put(fold.combine() instanceof Combine.Pick pick ? pick.order().code() : fold.resultWords() - 1)
                .put(operands.apply(fold.leaves().get(0)).isFloat() ? 1 : 0)
                .put(words(Bound.Edge.PARTITION, 0))
                .put(words(frame.lower(), 0))
                .put(words(frame.upper(), 1));
        fold.leaves().forEach(leaf -> shared.put(operands.apply(leaf).words()));
        dispatch(variant, LEAVES, 0, rows, shared.array());
        for (int end = rows; end > 1; end = (end + 1) / 2) {
            dispatch(variant, BRANCHES, (end + 1) / 2, end, shared.array());
        }
        dispatch(variant, FRAMES, 0, rows, shared.array());
        slice.scratch().release(tree);
        return results;
    }

    private int[] words(Bound bound, int side) {
        if (bound instanceof Bound.Range range) {
            return new int[] {0, requireNonNull(places.get(new RangeEnd(range, side))), 0, 0};
        }
        if (bound instanceof Bound.Offset offset) {
            return new int[] {0, 0, offset.rows(), 0};
        }
        Segments own = segments.apply((Bound.Edge) bound);
        return new int[] {own.numbers(), own.starts(), 0, 0};
    }

    private void dispatch(Variant variant, int step, int first, int end, int[] shared) {
        slice.dispatch(
                variant.kernel(),
                end - first,
                Cells.parameters(3 + shared.length)
                        .put(new int[] {step, first, end})
                        .put(shared));
    }
}
