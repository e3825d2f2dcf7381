package dev.sparkwebgpu.kernels.op.select;

import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.op.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/**
 * The half of the scratch buffer that holds the text which kernels make, as library/heap.wgsl describes. For a program
 * that makes none, it takes no room and does nothing.
 */
final class TextHeap {

    private static final int CAPACITY_WORD = 2;

    private final Commands commands;
    private final GpuBuffer input;
    private final GpuBuffer output;
    private final int words;
    private boolean isUnchecked;

    /** Nothing may have been taken from {@code scratch} yet. */
    TextHeap(boolean isNeeded, Commands commands, GpuBuffer input, Arena scratch, GpuBuffer output) {
        this.commands = commands;
        this.input = input;
        this.output = output;
        words = isNeeded ? (int) (scratch.buffer().size() / Integer.BYTES / 2) : 0;
        scratch.allocate(words);
    }

    /** The size of a scratch buffer with room for {@code heapBytes} of heap and {@code otherBytes} of other data. */
    static long scratchFor(long heapBytes, long otherBytes) {
        return heapBytes == 0 ? otherBytes : 2 * Math.max(heapBytes, otherBytes);
    }

    long bytes() {
        return (long) words * Integer.BYTES;
    }

    /** Frees all text. It also forgets the flags raised so far, since a full heap makes them arbitrary. */
    void clear() {
        if (words > 0) {
            ByteBuffer header = ByteBuffer.allocate(DeviceBatch.HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
            commands.write(output, header.putInt(CAPACITY_WORD * Integer.BYTES, words));
            commands.copy(input.slice(0, Integer.BYTES), output);
        }
    }

    void noteDispatch(Pass pass) {
        isUnchecked |= pass.heapBytes() > 0;
    }

    /** Whether a kernel may have lacked room since the last {@link #check}. */
    boolean isUnchecked() {
        return isUnchecked;
    }

    /** Asks whether a kernel lacked room since {@link #clear}. The answer comes with the next wait. */
    BooleanSupplier check() {
        if (!isUnchecked) {
            return () -> false;
        }
        isUnchecked = false;
        IntSupplier capacity = commands.readWord(output, CAPACITY_WORD);
        return () -> capacity.getAsInt() == 0;
    }
}
