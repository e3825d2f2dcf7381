package dev.sparkwebgpu.kernels.op.user;

import java.io.Serializable;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * A user's WGSL, with each binding matched to a column. It suits any device.
 *
 * @param inputs the input columns that it binds, in the order of their bindings
 * @param outputs the output columns that it binds, likewise
 * @param slots one for each storage binding, in order
 * @param line that of the entry point
 */
public record UserKernel(String wgsl, List<Bound> inputs, List<Bound> outputs, List<Slot> slots, int line)
        implements Serializable {
    /** A column, by its position in its table, and the line that binds it. */
    public record Bound(int column, String name, ValueShape shape, int line) implements Serializable {}

    /**
     * What one storage binding holds. Both numbers are positions in the kernel's lists, or {@link #NONE}.
     *
     * @param offsets whether it holds the offsets of the input, and not its values
     */
    public record Slot(int input, int output, boolean offsets) implements Serializable {
        public static final int NONE = -1;
    }

    /**
     * Matches bindings to columns by name.
     *
     * @throws dev.sparkwebgpu.kernels.shader.reflect.WgslException with the line and the cause of a mistake
     */
    public static UserKernel bind(
            String wgsl, List<KernelColumn> input, List<KernelColumn> output, BiPredicate<String, String> sameName) {
        return new Binder(input, output, sameName).bind(wgsl);
    }

    /** The input that gives a variable-length output its lengths: the input in the same binding, or else the first. */
    public int lengthSource(int output) {
        return slots.stream()
                .filter(slot -> slot.output() == output && slot.input() != Slot.NONE)
                .mapToInt(Slot::input)
                .findFirst()
                .orElseGet(() -> IntStream.range(0, inputs.size())
                        .filter(input -> inputs.get(input).shape().varies())
                        .findFirst()
                        .orElse(Slot.NONE));
    }
}
