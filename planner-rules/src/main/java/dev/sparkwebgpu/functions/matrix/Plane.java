package dev.sparkwebgpu.functions.matrix;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.device.Commands;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;

/**
 * A dense row-major matrix in native memory: the values of a tile, or their validity bits.
 *
 * @param parts the ranges of the transposed matrix to fill, on the heap. Each starts at a whole word
 */
record Plane(ArrowBuf cells, int rows, int columns, int bits, List<Commands.Span> parts) {
    int bytes() {
        return Math.toIntExact(Sizes.bytesOfBits((long) rows * columns * bits));
    }

    /** The offset of the word in which a cell starts. The device copies only whole words. */
    static long wordStart(long cell, int bits) {
        return cell * bits / Integer.SIZE * Integer.BYTES;
    }

    /** The cells between {@link #wordStart} and this one. */
    static int cellsBefore(long cell, int bits) {
        return (int) (cell * bits % Integer.SIZE / bits);
    }
}
