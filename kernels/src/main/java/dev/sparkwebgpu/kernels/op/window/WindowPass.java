package dev.sparkwebgpu.kernels.op.window;

/** What a program gives for the wanted rows of a chunk. */
public enum WindowPass {
    OUTPUT,
    /**
     * For each wanted row, the carry for a chunk that would begin with that row. This pass reads only the first carry.
     */
    CARRY_FORWARD,
    /**
     * For each wanted row, the carry for a chunk that would end with that row. This pass reads only the second carry.
     */
    CARRY_BACK;

    /**
     * The frame that this pass folds in place of {@code frame}. Offsets need no carry, since a chunk holds every row
     * they reach.
     */
    WindowFrame instead(WindowFrame frame) {
        return switch (this) {
            case OUTPUT -> frame;
            case CARRY_FORWARD -> new WindowFrame(edgeOrRow(frame.lower()), Bound.Offset.CURRENT_ROW);
            case CARRY_BACK -> new WindowFrame(Bound.Offset.CURRENT_ROW, edgeOrRow(frame.upper()));
        };
    }

    private static Bound edgeOrRow(Bound bound) {
        return bound instanceof Bound.Edge ? bound : Bound.Offset.CURRENT_ROW;
    }
}
