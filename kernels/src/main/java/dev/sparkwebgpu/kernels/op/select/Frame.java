package dev.sparkwebgpu.kernels.op.select;

import java.util.List;
import java.util.stream.Stream;

/**
 * A slice of one level at run time.
 *
 * @param first the first parent slot
 * @param parents how many parent slots there are
 * @param offsetsOrCopies the scratch address of their prefix sums, or the number of copies of each
 */
record Frame(int first, int parents, int offsetsOrCopies) {
    static final int WORDS = 3;

    static List<Frame> append(List<Frame> frames, Frame frame) {
        return Stream.concat(frames.stream(), Stream.of(frame)).toList();
    }
}
