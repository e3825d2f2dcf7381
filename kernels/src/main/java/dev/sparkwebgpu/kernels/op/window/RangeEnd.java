package dev.sparkwebgpu.kernels.op.window;

import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.op.cells.Cells;
import dev.sparkwebgpu.kernels.op.cells.RowSlice;
import dev.sparkwebgpu.kernels.op.cells.Segments;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.io.Serializable;
import java.util.function.Function;

/**
 * One end of each row's frame, for a {@link Bound.Range}.
 *
 *
 * @param side 0 for the frame's first row, and 1 for the row after its last
 */
record RangeEnd(Bound.Range bound, int side) implements Serializable {
    static final int SCRATCH_BYTES_PER_ROW = Integer.BYTES;

    private static final KernelSource FIND_RANGE = Cells.kernel("window/find_range", "");

    /** Finds the end for each row, into the next words of scratch, and returns their address. */
    int record(RowSlice slice, Function<Expr, Cells.Column> operands, Segments partitions) {
        int places = slice.scratch().allocate(slice.rows());
        slice.dispatch(
                FIND_RANGE,
                slice.rows(),
                Cells.parameters(17)
                        .put(operands.apply(bound.key()).words())
                        .put(operands.apply(bound.limit()).words())
                        .put(new int[] {
                            slice.rows(), partitions.numbers(), partitions.starts(), places, side, Flag.OVERFLOW.bit()
                        })
                        .put(operands.apply(bound.key()).isFloat() ? 1 : 0)
                        .put(bound.descending() ? 1 : 0)
                        .put(bound.nullsFirst() ? 1 : 0));
        return places;
    }
}
