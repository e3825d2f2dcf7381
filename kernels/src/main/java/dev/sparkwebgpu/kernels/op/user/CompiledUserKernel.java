package dev.sparkwebgpu.kernels.op.user;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Grid;
import dev.sparkwebgpu.kernels.device.Kernel;
import dev.sparkwebgpu.kernels.device.Lease;
import dev.sparkwebgpu.kernels.device.Limit;
import dev.sparkwebgpu.kernels.op.user.UserKernel.Slot;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.reflect.WgslException;
import dev.sparkwebgpu.kernels.wgpu.WgpuException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A user's kernel that one device has accepted. */
public final class CompiledUserKernel {
    private static final String NAME = "webgpu_kernel";
    // The compiler quotes numbered lines beside a bar, and marks a fault with carets on the next.
    private static final Pattern MARKED_LINE = Pattern.compile("(?m)^ *(\\d+) │.*\\R[ │]*\\^");
    private static final Pattern PREAMBLE = Pattern.compile("(?s)^.*?Shader (?:'' parsing|validation) error: ");

    /**
     * One input column of a batch.
     *
     * @param offsets for a shape that varies: where each row starts, and where the last one ends
     */
    public record Input(ByteBuffer elements, @Nullable ByteBuffer offsets) {}

    private final GpuDevice device;
    private final UserKernel source;
    private final Kernel kernel;

    /** Throws a {@link WgslException} if the kernel has a mistake, or asks for more than the device has. */
    public CompiledUserKernel(GpuDevice device, UserKernel source) {
        this.device = device;
        this.source = source;
        try {
            kernel = device.userKernel(new KernelSource(NAME, source.wgsl()));
        } catch (DoesNotFitException pastLimit) {
            throw new WgslException(source.line(), pastLimit.getMessage() + " on " + device.info());
        } catch (WgpuException refusal) {
            String report = String.valueOf(refusal.getMessage());
            // The compiler's report narrows from the function to the expression, so its last location is the most
            // exact.
            int line = MARKED_LINE
                    .matcher(report)
                    .results()
                    .reduce((outer, inner) -> inner)
                    .map(place -> Integer.parseInt(place.group(1)))
                    .orElse(source.line());
            throw new WgslException(line, PREAMBLE.matcher(report).replaceFirst(""));
        }
    }

    /** The grid is never folded, so that {@code global_invocation_id.x} is the row. */
    public int mostRows() {
        long workgroups = device.limits().get(Limit.WORKGROUPS_PER_DIMENSION);
        return (int) Math.min(workgroups * kernel.workgroupSize().x(), Integer.MAX_VALUE);
    }

    /**
     * Runs the kernel on from one to {@link #mostRows} rows, and fills the outputs, whose sizes the caller has set.
     *
     * @throws DoesNotFitException if the buffers are past a limit
     */
    public void run(int rows, List<Input> inputs, List<ByteBuffer> outputs) {
        List<Slot> slots = source.slots();
        long[] sizes = slots.stream()
                // A binding needs one element even if all arrays are empty.
                .mapToLong(slot -> Math.max(contents(slot, inputs, outputs).remaining(), elementBytes(slot)))
                .toArray();
        try (Lease lease = device.reserve(NAME, sizes);
                Commands commands = device.commands()) {
            GpuBuffer[] buffers =
                    IntStream.range(0, sizes.length).mapToObj(lease::buffer).toArray(GpuBuffer[]::new);
            for (int binding = 0; binding < buffers.length; binding++) {
                ByteBuffer contents = contents(slots.get(binding), inputs, outputs);
                if (slots.get(binding).input() != Slot.NONE && contents.hasRemaining()) {
                    commands.write(buffers[binding], contents);
                } else {
                    // A pooled buffer holds what another query left there.
                    commands.clear(buffers[binding]);
                }
            }
            int workgroups = (int) Sizes.ceilDiv(rows, kernel.workgroupSize().x());
            commands.dispatch(kernel, new Grid(workgroups, 1, 1), new int[] {rows}, buffers);
            for (int binding = 0; binding < buffers.length; binding++) {
                if (slots.get(binding).output() != Slot.NONE) {
                    commands.read(
                            buffers[binding], outputs.get(slots.get(binding).output()));
                }
            }
            commands.await();
        }
    }

    private static ByteBuffer contents(Slot slot, List<Input> inputs, List<ByteBuffer> outputs) {
        if (slot.input() == Slot.NONE) {
            return outputs.get(slot.output());
        }
        Input input = inputs.get(slot.input());
        return slot.offsets() ? requireNonNull(input.offsets()) : input.elements();
    }

    private int elementBytes(Slot slot) {
        UserKernel.Bound column = slot.input() == Slot.NONE
                ? source.outputs().get(slot.output())
                : source.inputs().get(slot.input());
        return column.shape().elementBytes();
    }
}
