package dev.sparkwebgpu.kernels.op.transpose;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Grid;
import java.nio.IntBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Records the transposition of tensors from one buffer into another. It chooses the kernel: tiled where the last axis
 * moves, else direct. Shape and permutation are parameters, so each element width compiles at most those two.
 */
public final class Transposer {
    /** Packed elements that begin at a word of a buffer. Bits are numbered as in Arrow's bitmaps. */
    public record Elements(GpuBuffer buffer, int address) {}

    /**
     * Where tensors lie that are not back to back, as two tables in a buffer other than the output's.
     *
     * @param starts the word address of the index of each row's first input element
     * @param offsets the word address of the output's Arrow offsets; a row that they leave empty is skipped
     */
    public record Rows(int count, GpuBuffer buffer, int starts, int offsets) {}

    private static final String OPERATION = "A transposition";

    private final GpuDevice device;
    private final ElementWidth width;
    private final int elements;
    private final @Nullable Launch launch;
    private final boolean tiled;

    /** Prepares for elements of 1, 8, 16, 32, 64 or 128 bits. */
    public Transposer(GpuDevice device, Transposition transposition, int bits) {
        this.device = device;
        width = ElementWidth.of(bits);
        elements = transposition.elements();
        Optional<Launch> throughTiles = TiledKernel.fitting(device.limits(), width)
                .filter(kernel -> elements > 0)
                .flatMap(kernel -> kernel.launch(transposition));
        tiled = throughTiles.isPresent();
        launch = elements == 0 ? null : throughTiles.orElseGet(() -> DirectKernel.launch(transposition, width));
    }

    /** Transposes one dense row-major matrix from the start of {@code input} to the start of {@code output}. */
    public static void recordMatrix(
            GpuDevice device, Commands commands, int rows, int columns, int bits, GpuBuffer input, GpuBuffer output) {
        new Transposer(device, Transposition.ofMatrix(rows, columns), bits)
                .record(commands, 1, new Elements(input, 0), new Elements(output, 0));
    }

    public boolean isTiled() {
        return tiled;
    }

    /** Transposes tensors that lie back to back. The two buffers must not be parts of one. */
    public void record(Commands commands, int tensors, Elements input, Elements output) {
        long words = Sizes.ceilDiv((long) tensors * elements * width.parts(), width.perWord());
        for (Elements side : List.of(input, output)) {
            Objects.checkFromIndexSize(side.address(), words, side.buffer().size() / Integer.BYTES);
        }
        dispatch(commands, new Rows(tensors, input.buffer(), 0, 0), false, input, output);
    }

    /** Transposes the tensor of each row. */
    public void record(Commands commands, Rows rows, Elements input, Elements output) {
        dispatch(commands, rows, true, input, output);
    }

    private void dispatch(Commands commands, Rows rows, boolean placed, Elements input, Elements output) {
        if (launch == null) {
            return;
        }
        long invocations = launch.invocationsPerTensor() * rows.count();
        int most = Grid.mostInvocations(device.limits());
        if (invocations > most) {
            throw new DoesNotFitException(OPERATION, "the most invocations", invocations, most);
        }
        int parts = width.parts();
        IntBuffer words = IntBuffer.allocate(
                8 + 4 * Transposition.MOST_AXES + launch.words().size());
        words.put(input.address()).put(output.address()).put(rows.count()).put(elements * parts);
        words.put(placed ? 1 : 0)
                .put(rows.starts())
                .put(rows.offsets())
                .put(launch.axes().size());
        for (Transposition.Axis axis : launch.axes()) {
            words.put(axis.size())
                    .put(axis.inputStride() * parts)
                    .put(axis.outputStride() * parts)
                    .put(0);
        }
        words.position(words.capacity() - launch.words().size());
        launch.words().forEach(words::put);
        commands.dispatch(
                device.kernel(launch.source()),
                invocations,
                words.array(),
                input.buffer(),
                rows.buffer(),
                output.buffer());
    }
}
