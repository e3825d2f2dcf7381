package dev.sparkwebgpu.functions.matrix;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.device.Commands;
import org.apache.spark.unsafe.Platform;

/** Transposes on the CPU, straight into the blocks that are shuffled. */
final class CpuTransposer {
    // The cache lines of this many rows stay in the first-level cache while their columns are read one by one.
    private static final int ROWS_PER_BAND = 128;

    private CpuTransposer() {}

    static void transpose(Plane plane) {
        plane.parts().forEach(part -> fill(plane, part));
    }

    private static void fill(Plane plane, Commands.Span part) {
        long rows = plane.rows();
        long first = part.offset() * Byte.SIZE / plane.bits();
        long end = Math.min(first + (long) part.bytes().remaining() * Byte.SIZE / plane.bits(), rows * plane.columns());
        long source = plane.cells().memoryAddress();
        byte[] target = part.bytes().array();
        long origin = Platform.BYTE_ARRAY_OFFSET + part.bytes().arrayOffset() - part.offset();
        long endColumn = Sizes.ceilDiv(end, rows);
        for (long band = 0; band < rows; band += ROWS_PER_BAND) {
            for (long column = first / rows; column < endColumn; column++) {
                long top = column * rows;
                long from = Math.max(top + band, first);
                long to = Math.min(top + Math.min(band + ROWS_PER_BAND, rows), end);
                gather(plane, source, (from - top) * plane.columns() + column, target, origin, from, (int) (to - from));
            }
        }
    }

    /**
     * Copies {@code count} cells down an input column, starting at {@code cell}, to consecutive output cells, starting
     * at {@code to}.
     */
    private static void gather(Plane plane, long source, long cell, byte[] target, long origin, long to, int count) {
        long width = plane.bits() / Byte.SIZE;
        long step = plane.columns() * width;
        long read = source + cell * width;
        long write = origin + to * width;
        switch (plane.bits()) {
            case 1 -> {
                for (int i = 0; i < count; i++, cell += plane.columns(), to++) {
                    int bit = (Platform.getByte(null, source + (cell >> 3)) >> (cell & 7)) & 1;
                    int others = Platform.getByte(target, origin + (to >> 3)) & ~(1 << (to & 7));
                    Platform.putByte(target, origin + (to >> 3), (byte) (others | (bit << (to & 7))));
                }
            }
            case Byte.SIZE -> {
                for (int i = 0; i < count; i++, read += step) {
                    Platform.putByte(target, write + i, Platform.getByte(null, read));
                }
            }
            case Short.SIZE -> {
                for (int i = 0; i < count; i++, read += step) {
                    Platform.putShort(target, write + 2L * i, Platform.getShort(null, read));
                }
            }
            case Integer.SIZE -> {
                for (int i = 0; i < count; i++, read += step) {
                    Platform.putInt(target, write + 4L * i, Platform.getInt(null, read));
                }
            }
            // This case also copies 128-bit decimals, because only their low half is read back.
            default -> {
                for (int i = 0; i < count; i++, read += step, write += width) {
                    Platform.putLong(target, write, Platform.getLong(null, read));
                }
            }
        }
    }
}
