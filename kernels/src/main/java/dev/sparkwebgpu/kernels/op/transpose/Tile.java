package dev.sparkwebgpu.kernels.op.transpose;

import dev.sparkwebgpu.kernels.Sizes;

/** The elements that one workgroup moves: {@code width} along the input's last axis, {@code height} along the output's. */
record Tile(int width, int height) {
    // Eight words are the unit in which GPUs read and write their memory.
    private static final int ALIGNMENT = 8;

    /** A tile of at most {@code capacity} elements: about square, or as long as a short side of the plane allows. */
    static Tile cut(int planeWidth, int planeHeight, int capacity) {
        int side = Integer.highestOneBit((int) Math.sqrt(capacity));
        int width = evenPart(planeWidth, capacity / Math.min(planeHeight, side));
        return new Tile(width, evenPart(planeHeight, Math.min(capacity / width, padded(capacity) / (width | 1))));
    }

    /** The elements of workgroup memory that tiles of this capacity take. */
    static int padded(int capacity) {
        return capacity + capacity / 16 + 1;
    }

    /** The elements between two rows in workgroup memory. An odd number spreads a column over all banks. */
    int pitch() {
        return width | 1;
    }

    /** Cuts a length into the fewest parts, of about one size, so that the last tile is not nearly empty. */
    private static int evenPart(int length, int most) {
        if (length <= most) {
            return length;
        }
        int alignment = most < ALIGNMENT ? 1 : ALIGNMENT;
        long parts = Sizes.ceilDiv(length, most - most % alignment);
        return (int) Sizes.roundUp(Sizes.ceilDiv(length, parts), alignment);
    }
}
