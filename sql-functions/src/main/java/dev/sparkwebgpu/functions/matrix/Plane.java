package dev.sparkwebgpu.functions.matrix;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.device.Commands;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;

/**
 * A dense row-major matrix in native memory: the values of a tile, or their validity bits.
 *
 * @param parts the heap buffers to fill, each with a range of the transposed matrix that starts at a whole word
 */
record Plane(ArrowBuf cells, int rows, int columns, int bits, List<Commands.Span> parts) {
    int bytes() {
        return Math.toIntExact(Sizes.bytesOfBits((long) rows * columns * bits));
    }

    /** The byte offset of the word in which a cell starts. The device copies only whole words. */
    static long wordStart(long cell, int bits) {
        return cell * bits / Integer.SIZE * Integer.BYTES;
    }

    /** The number of cells between {@link #wordStart} and the given cell. */
    static int cellsBefore(long cell, int bits) {
        return (int) (cell * bits % Integer.SIZE / bits);
    }
}
