package dev.sparkwebgpu.kernels.op.select;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Grid;
import dev.sparkwebgpu.kernels.expr.ConstantPool;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.op.PrefixSum;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/** The four buffers that a select's kernels bind, and the dispatches on them. The output's first word holds flags. */
final class SelectBuffers {
    private static final KernelSource COPY_OFFSETS = WgslLibrary.kernel("copy_offsets");
    private static final KernelSource GATHER_BYTES = WgslLibrary.kernel("gather_bytes");

    // As in gather_bytes.wgsl.
    private static final int BYTES_PER_GATHERER = 16;

    private final GpuDevice device;
    private final Commands commands;
    private final DeviceBatch input;
    private final GpuBuffer constants;
    private final Arena scratch;
    private final Arena output;
    private final TextHeap heap;

    SelectBuffers(DeviceProgram.Execution execution, DeviceBatch input, ConstantPool pool) {
        this.input = input;
        device = execution.device();
        commands = execution.commands();
        constants = execution.workspace().get(0);
        scratch = new Arena("A row's scratch space", execution.workspace().get(1));
        output = new Arena("A row's output", execution.workspace().get(2));
        heap = new TextHeap(pool.hasHeap(), commands, input.buffer(), scratch, output.buffer());
        pool.upload(commands, constants, input.columns());
        output.allocate(DeviceBatch.HEADER_BYTES / Integer.BYTES);
        commands.copy(input.buffer().slice(0, Integer.BYTES), output.buffer());
    }

    GpuDevice device() {
        return device;
    }

    Commands commands() {
        return commands;
    }

    DeviceBatch input() {
        return input;
    }

    Arena scratch() {
        return scratch;
    }

    Arena output() {
        return output;
    }

    TextHeap heap() {
        return heap;
    }

    /** The most slots that one dispatch can have, leaving room for a total after them. */
    int mostSlots() {
        return Grid.mostInvocations(device.limits()) - 1;
    }

    void clearSince(int outputMark) {
        commands.clear(output.since(outputMark));
    }

    void dispatch(Pass pass, List<Frame> frames, int first, int count, List<Integer> addresses) {
        heap.noteDispatch(pass);
        dispatchOnAll(pass.source(), count, pass.parameters(frames, first, count, addresses));
    }

    /** Turns counts in scratch into offsets. Their total may be asked for after {@link #await}. */
    LongSupplier sum(int address, int count) {
        PrefixSum.record(device, commands, scratch, address, count);
        IntSupplier total = commands.readWord(scratch.buffer(), (long) address + count);
        return () -> Integer.toUnsignedLong(total.getAsInt());
    }

    void copyOffsets(int sums, int countsPerRow, int rows, int offsets) {
        commands.dispatch(
                device.kernel(COPY_OFFSETS),
                rows + 1L,
                new int[] {sums, countsPerRow, rows, offsets},
                scratch.buffer(),
                output.buffer());
    }

    void gatherBytes(int starts, int addresses, int pieces, int bytes, long byteCount) {
        dispatchOnAll(
                GATHER_BYTES, Sizes.ceilDiv(byteCount, BYTES_PER_GATHERER), new int[] {starts, addresses, pieces, bytes
                });
    }

    private void dispatchOnAll(KernelSource source, long invocations, int[] parameters) {
        commands.dispatch(
                device.kernel(source),
                invocations,
                parameters,
                input.buffer(),
                constants,
                scratch.buffer(),
                output.buffer());
    }

    /**
     * Waits for the work so far. Throws {@link DoesNotFitException} if the heap was full, or else
     * {@link FlaggedException} if a flag was raised.
     */
    void await() {
        BooleanSupplier heapWasFull = heap.check();
        IntSupplier flags = commands.readWord(output.buffer(), 0);
        commands.await();
        if (heapWasFull.getAsBoolean()) {
            throw new DoesNotFitException("The text that a row makes does not fit its buffer");
        }
        FlaggedException.throwIfAny(flags.getAsInt());
    }

    static List<KernelSource> commonKernels() {
        return List.of(COPY_OFFSETS, GATHER_BYTES);
    }
}
