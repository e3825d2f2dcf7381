package dev.sparkwebgpu.kernels.op.pack;

import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.op.PrefixSum;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;

/**
 * Bit-packs columns whose rows are ordered by part. Packing on the device saves a pass on the host, and most of the
 * transfer.
 *
 * <p>A part's rows are packed in groups. A 128-bit value is split into two lanes, and any other value is one. Each lane
 * of a group is stored as a word for the bit width, two words for the minimum, then each value's offset from the
 * minimum.
 */
public final class Packer {
    public static final int GROUP_ROWS = 1024;
    public static final int HEADER_WORDS = 3;

    // The header, and the first value before packing.
    private static final int DETAIL_WORDS = HEADER_WORDS + 1;
    private static final KernelSource FIND_PARTS = kernel("find_parts", "");
    private static final KernelSource MEASURE = kernel("measure", WgslLibrary.resource("pack/entries.wgsl"));
    private static final KernelSource WRITE = kernel("write", WgslLibrary.resource("pack/entries.wgsl"));

    /**
     * A column of numbers of 1, 2 or 4 words, at a byte offset. For Arrow offsets, the differences between them are
     * packed.
     */
    public record Column(long values, int wordsPerRow, boolean areOffsets) {
        int lanes() {
            return Math.max(wordsPerRow / 2, 1);
        }
    }

    private final List<Column> columns;
    private final int rows;
    private final int parts;
    private final int mostGroups;
    // The first entry of each column, and then the end of the last column.
    private final int[] firstEntries;

    public Packer(List<Column> columns, int rows, int parts) {
        this.columns = columns;
        this.rows = rows;
        this.parts = parts;
        mostGroups = rows / GROUP_ROWS + Math.min(parts, rows);
        firstEntries = new int[columns.size() + 1];
        for (int column = 0; column < columns.size(); column++) {
            firstEntries[column + 1] = Math.addExact(
                    firstEntries[column], mostGroups * columns.get(column).lanes());
        }
    }

    private static KernelSource kernel(String step, String shared) {
        return WgslLibrary.link(
                "pack/" + step,
                WgslLibrary.resource("pack/" + step + ".wgsl")
                        + shared
                        + "const GROUP_ROWS = %su;\nconst HEADER_WORDS = %su;\nconst DETAIL_WORDS = %su;\n"
                                .formatted(GROUP_ROWS, HEADER_WORDS, DETAIL_WORDS));
    }

    private int entries() {
        return firstEntries[columns.size()];
    }

    /**
     * A bound on the scratch space that {@link #pack} takes. Prefix sums take less than the packed words that follow.
     */
    public long scratchBytes() {
        long tables = 2 * (parts + 1L) + 1 + (1L + DETAIL_WORDS) * entries();
        long values = columns.stream().mapToLong(Column::wordsPerRow).sum() * rows;
        return (2 * tables + values + (long) HEADER_WORDS * entries()) * Integer.BYTES;
    }

    /**
     * Waits for the device, or throws {@link FlaggedException} if the batch has flags.
     *
     * @param partNumbers the byte offset in the batch of each row's part, which is below their count
     */
    public Packed pack(GpuDevice device, Commands commands, GpuBuffer batch, long partNumbers, GpuBuffer scratch) {
        Arena arena = new Arena("Packing a batch", scratch);
        Tables tables = new Tables(
                arena.allocate(parts + 1L),
                arena.allocate(parts + 1L),
                arena.allocate(entries() + 1L),
                arena.allocate((long) DETAIL_WORDS * entries()),
                arena.mark());
        commands.dispatch(
                device.kernel(FIND_PARTS),
                parts + 1L,
                new int[] {(int) (partNumbers / Integer.BYTES), rows, parts, tables.starts, tables.firstGroups},
                batch,
                scratch);
        PrefixSum.record(device, commands, arena, tables.firstGroups, parts);
        dispatchOnEntries(MEASURE, device, commands, tables, batch, scratch);
        PrefixSum.record(device, commands, arena, tables.places, entries());
        dispatchOnEntries(WRITE, device, commands, tables, batch, scratch);

        ByteBuffer words = ByteBuffer.allocate(tables.end * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        commands.read(scratch, words);
        FlaggedException.await(commands, batch);
        return new Packed(tables, words.asIntBuffer(), scratch);
    }

    /** Word addresses in the scratch space. The packed words begin at {@code end}. */
    private record Tables(int starts, int firstGroups, int places, int details, int end) {}

    private void dispatchOnEntries(
            KernelSource kernel, GpuDevice device, Commands commands, Tables tables, GpuBuffer... storage) {
        for (int index = 0; index < columns.size(); index++) {
            Column column = columns.get(index);
            int entries = mostGroups * column.lanes();
            int[] parameters = {
                (int) (column.values / Integer.BYTES),
                column.wordsPerRow,
                column.areOffsets ? 1 : 0,
                column.lanes(),
                entries,
                parts,
                tables.starts,
                tables.firstGroups,
                tables.places + firstEntries[index],
                tables.details + DETAIL_WORDS * firstEntries[index],
                tables.end
            };
            commands.dispatch(
                    device.kernel(kernel), (long) entries * device.limits().workgroupSize(), parameters, storage);
        }
    }

    /** Where each part begins. One more part stands for the end. */
    public final class Packed {
        private final Tables tables;
        private final IntBuffer words;
        private final GpuBuffer scratch;

        private Packed(Tables tables, IntBuffer words, GpuBuffer scratch) {
            this.tables = tables;
            this.words = words;
            this.scratch = scratch;
        }

        /** The packed words of all columns. */
        public GpuBuffer buffer() {
            return scratch.slice((long) tables.end * Integer.BYTES, offsetOf(entries()));
        }

        public int firstRow(int part) {
            return words.get(tables.starts + part);
        }

        /** In bytes from the start of {@link #buffer}. */
        public long offset(int column, int part) {
            return offsetOf(firstEntry(column, part));
        }

        /** The first word of the part's first row, before packing. The part must not be empty. */
        public int firstWord(int column, int part) {
            return words.get(tables.details + DETAIL_WORDS * firstEntry(column, part) + HEADER_WORDS);
        }

        private int firstEntry(int column, int part) {
            return firstEntries[column]
                    + words.get(tables.firstGroups + part) * columns.get(column).lanes();
        }

        private long offsetOf(int entry) {
            return (long) words.get(tables.places + entry) * Integer.BYTES;
        }
    }

    public static List<KernelSource> commonKernels() {
        return List.of(FIND_PARTS, MEASURE, WRITE);
    }
}
