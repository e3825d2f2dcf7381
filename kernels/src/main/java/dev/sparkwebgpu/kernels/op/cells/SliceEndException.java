package dev.sparkwebgpu.kernels.op.cells;

/** The receiver of a {@link SlicedProgram}'s output throws this to get the output for only the first rows of the slice instead. */
public final class SliceEndException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int rows;

    public SliceEndException(int rows) {
        super(null, null, false, false);
        this.rows = rows;
    }
}
