package dev.sparkwebgpu.kernels.op.decode;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.DeviceLimits;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.PrefixSum;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * Sends an {@link EncodedBatch} to the device and decodes it. The kernels are the same for every file and type. They
 * raise {@link Flag#BAD_VALUE} in the batch's header for what the host did not check, such as a dictionary index.
 */
public final class Decoder implements AutoCloseable {
    private static final KernelSource LEVELS = WgslLibrary.kernel("decode/levels");
    private static final KernelSource LISTS = WgslLibrary.kernel("decode/lists");
    private static final KernelSource VALUES = WgslLibrary.kernel("decode/values");

    record Column(EncodedColumn encoded, Runs.Placed repetitions, Runs.Placed levels, Runs.Placed values) {}

    /** The pages that the host has not opened, each kind with the word address of its directory. */
    record Pages(SnappyPages compressed, int compressedDirectory, SizedValues sized, int sizedDirectory) {}

    /** The word addresses of a bitmap, and of the number of set bits before each of its words. */
    private record Bitmap(int bits, int ranks) {
        static final Bitmap ALL_SET = new Bitmap(0, 0);
    }

    private final int rows;
    private final List<Column> columns;
    private final int tables;
    private final PlacedBytes encoded;
    private final Pages pages;
    private final long deviceBytes;

    Decoder(int rows, List<Column> columns, int tables, PlacedBytes encoded, Pages pages, long deviceBytes) {
        this.pages = pages;
        this.rows = rows;
        this.columns = columns;
        this.tables = tables;
        this.encoded = encoded;
        this.deviceBytes = deviceBytes;
    }

    public static List<KernelSource> commonKernels(DeviceLimits limits) {
        return List.of(SnappyPages.kernel(limits), SizedValues.KERNEL, VALUES, LEVELS);
    }

    public int rows() {
        return rows;
    }

    public long encodedBytes() {
        return encoded.size();
    }

    public long deviceBytes() {
        return deviceBytes;
    }

    /** A bound on what decoding a column allocates. */
    static long mostBytes(EncodedColumn column, int rows) {
        long elements = column.elements();
        long words = Sizes.ceilDiv(elements * column.valueBits(), Integer.SIZE);
        if (column.hasNullElements()) {
            words += bitmapWords(elements) + (column.isList() ? elements : 0);
        }
        if (column.isList()) {
            words += 2 * bitmapWords(column.levels().length()) + bitmapWords(rows) + 2L * rows + 1;
        }
        return words * Integer.BYTES;
    }

    /** The bits, the ranks, and what their prefix sum needs. */
    private static long bitmapWords(long bits) {
        return 3 * Sizes.ceilDiv(bits, Integer.SIZE) + 32;
    }

    /** The sizes of the other buffers that {@link #decode} needs. */
    public List<Long> workspace() {
        return pages.compressed().count() == 0
                ? List.of()
                : List.of(pages.compressed().workspaceBytes());
    }

    public DeviceBatch decode(DeviceProgram.Execution execution, GpuBuffer target) {
        GpuDevice device = execution.device();
        Commands commands = execution.commands();
        Arena arena = new Arena("Decoding pages", target);
        arena.allocate(encoded.size() / Integer.BYTES);
        encoded.write(commands, target);
        SnappyPages compressed = pages.compressed();
        if (compressed.count() > 0) {
            compressed.decompress(
                    device,
                    commands,
                    target,
                    execution.workspace().get(0),
                    pages.compressedDirectory(),
                    arena.allocate(compressed.bytes() / Integer.BYTES));
        }
        if (pages.sized().count() > 0) {
            arena.allocate(pages.sized().words());
            pages.sized().findStarts(device, commands, target, pages.sizedDirectory(), tables);
        }
        Run run = new Run(device, commands, arena);
        List<ColumnLayout> layouts = new ArrayList<>();
        columns.forEach(column -> run.decode(column, layouts));
        return new DeviceBatch(arena.since(0), rows, layouts);
    }

    @Override
    public void close() {
        encoded.close();
    }

    private final class Run {
        private final GpuDevice device;
        private final Commands commands;
        private final Arena arena;

        Run(GpuDevice device, Commands commands, Arena arena) {
            this.device = device;
            this.commands = commands;
            this.arena = arena;
        }

        void decode(Column column, List<ColumnLayout> layouts) {
            EncodedColumn encoded = column.encoded();
            int entryOfElement = 0;
            if (encoded.isList()) {
                entryOfElement = encoded.hasNullElements() ? arena.allocate(encoded.elements()) : 0;
                layouts.add(decodeLists(column, entryOfElement));
            }
            Bitmap present = encoded.hasNullElements()
                    ? bitmap(column.levels(), Level.VALUE, encoded.elements(), entryOfElement)
                    : Bitmap.ALL_SET;
            layouts.add(decodeValues(column, present));
        }

        private ColumnLayout decodeLists(Column column, int entryOfElement) {
            int entries = column.encoded().levels().length();
            Bitmap beginsRow = bitmap(column.repetitions(), Level.VALUE, entries, 0);
            Bitmap isElement = bitmap(column.levels(), Level.NULL_VALUE, entries, 0);
            int offsets = arena.allocate(rows + 1L);
            int entryOfRow = arena.allocate(rows);
            dispatch(
                    LISTS,
                    entries,
                    entries,
                    beginsRow.bits(),
                    beginsRow.ranks(),
                    isElement.bits(),
                    isElement.ranks(),
                    offsets,
                    entryOfRow,
                    entryOfElement,
                    rows,
                    column.encoded().elements(),
                    Flag.BAD_VALUE.bit());
            int validity =
                    bitmap(column.levels(), Level.EMPTY_LIST, rows, entryOfRow).bits();
            return new ColumnLayout(rows, bytes(validity), bytes(offsets), 0, 0);
        }

        /** Marks the items whose level is at least {@code least}. {@code entries} maps items to entries, or is 0. */
        private Bitmap bitmap(Runs.Placed levels, Level least, int items, int entries) {
            int words = (int) Sizes.ceilDiv(items, Integer.SIZE);
            Bitmap bitmap = new Bitmap(arena.allocate(words), arena.allocate(words + 1L));
            dispatch(
                    LEVELS,
                    words,
                    levels.starts(),
                    levels.details(),
                    levels.count(),
                    least.code(),
                    items,
                    entries,
                    bitmap.bits(),
                    bitmap.ranks());
            PrefixSum.record(device, commands, arena, bitmap.ranks(), words);
            return bitmap;
        }

        private ColumnLayout decodeValues(Column column, Bitmap present) {
            EncodedColumn encoded = column.encoded();
            int bits = encoded.valueBits();
            int target = arena.allocateBits((long) encoded.elements() * bits);
            BigInteger bound = BigInteger.TEN.pow(encoded.digits());
            dispatch(
                    VALUES,
                    Sizes.ceilDiv(encoded.elements(), Math.max(Integer.SIZE / bits, 1)),
                    bound.intValue(),
                    bound.shiftRight(Integer.SIZE).intValue(),
                    bound.shiftRight(2 * Integer.SIZE).intValue(),
                    bound.shiftRight(3 * Integer.SIZE).intValue(),
                    column.values().starts(),
                    column.values().details(),
                    column.values().count(),
                    tables,
                    encoded.elements(),
                    present.bits(),
                    present.ranks(),
                    bits,
                    target,
                    encoded.digits(),
                    Flag.BAD_VALUE.bit());
            boolean isText = encoded.elementType().register() == Register.TEXT;
            return new ColumnLayout(encoded.elements(), bytes(present.bits()), bytes(target), 0, 0, isText);
        }

        private void dispatch(KernelSource kernel, long invocations, int... parameters) {
            commands.dispatch(device.kernel(kernel), invocations, parameters, arena.buffer());
        }

        private static long bytes(int words) {
            return (long) words * Integer.BYTES;
        }
    }
}
