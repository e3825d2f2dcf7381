package dev.sparkwebgpu.kernels.op.transpose;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.util.Arrays;

/**
 * The sizes of element that can be transposed. Kernels move cells: the words of an element of 32 bits or more, or whole
 * narrower elements.
 */
enum ElementWidth {
    BIT(1),
    BYTE(8),
    SHORT(16),
    WORD(32),
    TWO_WORDS(64),
    FOUR_WORDS(128);

    private final int bits;

    ElementWidth(int bits) {
        this.bits = bits;
    }

    static ElementWidth of(int bits) {
        return Arrays.stream(values())
                .filter(width -> width.bits == bits)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("Elements of " + bits + " bits cannot be transposed"));
    }

    /** The cells in an element. */
    int parts() {
        return Math.max(bits / Integer.SIZE, 1);
    }

    /** The cells in a word. */
    int perWord() {
        return Math.max(Integer.SIZE / bits, 1);
    }

    /** The most words that a run of elements can touch, wherever in a word it starts. */
    int wordsTouched(int elements) {
        return Math.toIntExact(Sizes.ceilDiv((long) elements * parts() + perWord() - 1, perWord()));
    }

    /** Completes a kernel with the code that reads and writes such elements. */
    KernelSource link(String name, String kernel) {
        String constants = """
                const MOST_AXES = %s;
                const PARTS = %su;
                const PER_WORD = %su;
                """.formatted(Transposition.MOST_AXES, parts(), perWord());
        String access = WgslLibrary.resource(perWord() > 1 ? "transpose/narrow.wgsl" : "transpose/wide.wgsl");
        return WgslLibrary.link(
                name + "_" + bits,
                String.join("\n", WgslLibrary.resource("transpose/common.wgsl"), access, kernel, constants));
    }
}
