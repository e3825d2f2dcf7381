package dev.sparkwebgpu.kernels.op.decode;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.PrefixSum;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Decodes one {@link Leaf}, and the lists and structs that it is the last to lie in. */
final class LeafDecoder {
    static final KernelSource LEVELS = WgslLibrary.kernel("decode/levels");
    static final KernelSource VALUES = WgslLibrary.kernel("decode/values");
    private static final KernelSource ELEMENTS = WgslLibrary.kernel("decode/elements");
    private static final KernelSource LISTS = WgslLibrary.kernel("decode/lists");

    /** A leaf whose runs have been placed in the batch. */
    record Placed(EncodedColumn encoded, Runs.Placed repetitions, Runs.Placed levels, Runs.Placed values) {}

    /** The word addresses of a bitmap, and of the number of set bits before each of its words. */
    private record Bitmap(int bits, int ranks) {
        static final Bitmap ALL_SET = new Bitmap(0, 0);
    }

    private final GpuDevice device;
    private final Commands commands;
    private final Arena arena;
    private final Placed placed;
    private final EncodedColumn encoded;
    private final Leaf leaf;
    private final Map<Integer, Bitmap> elementMarks = new HashMap<>();
    private final Map<Integer, Integer> entryTables = new HashMap<>();

    LeafDecoder(GpuDevice device, Commands commands, Arena arena, Placed placed) {
        this.device = device;
        this.commands = commands;
        this.arena = arena;
        this.placed = placed;
        encoded = placed.encoded();
        leaf = encoded.leaf();
    }

    /** A bound on what decoding a leaf allocates. */
    static long mostBytes(EncodedColumn column) {
        Leaf leaf = column.leaf();
        long words = Sizes.ceilDiv((long) column.elements(leaf.lists()) * leaf.valueBits(), Integer.SIZE);
        for (int part = leaf.shared(); part <= leaf.path().size(); part++) {
            long elements = column.elements(leaf.listsAbove(part));
            if (column.hasNulls(part)) {
                words += bitmapWords(elements) + (leaf.lists() > 0 ? elements : 0);
            }
            if (part < leaf.path().size() && leaf.path().get(part) instanceof ListOf) {
                words += elements + 1;
            }
        }
        long marks = leaf.lists() == 0
                ? 0
                : (leaf.lists() + 1) * bitmapWords(column.levels().length());
        return (words + marks) * Integer.BYTES;
    }

    /** The bits, the ranks, and what their prefix sum needs. */
    private static long bitmapWords(long bits) {
        return 3 * Sizes.ceilDiv(bits, Integer.SIZE) + 32;
    }

    /** Adds layouts by their {@link Leaf#numbers}. {@code tables} is the word address of the batch's tables. */
    void decode(int tables, Map<Integer, ColumnLayout> layouts) {
        for (int part = leaf.shared(); part < leaf.path().size(); part++) {
            int depth = leaf.listsAbove(part);
            int offsets = 0;
            if (leaf.path().get(part) instanceof ListOf) {
                offsets = arena.allocate(encoded.elements(depth) + 1L);
                dispatchOnLists(depth, offsets, elementsAt(depth + 1), encoded.elements(depth + 1));
            }
            layouts.put(
                    leaf.numbers().get(part),
                    new ColumnLayout(
                            encoded.elements(depth), bytes(present(part).bits()), bytes(offsets), 0, 0));
        }
        layouts.put(
                leaf.numbers().get(leaf.path().size()),
                decodeValues(tables, present(leaf.path().size())));
    }

    /** Marks the entries at which an element of the lists at some depth begins. Depth 0 is the rows. */
    private Bitmap elementsAt(int depth) {
        return elementMarks.computeIfAbsent(depth, unused -> {
            Runs.Placed levels = placed.levels();
            Runs.Placed repetitions = placed.repetitions();
            return bitmap(
                    ELEMENTS,
                    encoded.levels().length(),
                    levels.starts(),
                    levels.details(),
                    levels.count(),
                    leaf.elementLevel(depth),
                    repetitions.starts(),
                    repetitions.details(),
                    repetitions.count(),
                    depth,
                    Flag.BAD_VALUE.bit());
        });
    }

    /** The address of the entry of each element at some depth, or 0 if each entry is one. */
    private int entriesAt(int depth) {
        if (encoded.elements(depth) == encoded.levels().length()) {
            return 0;
        }
        return entryTables.computeIfAbsent(depth, unused -> {
            int table = arena.allocate(encoded.elements(depth));
            dispatchOnLists(depth, table, Bitmap.ALL_SET, 0);
            return table;
        });
    }

    private void dispatchOnLists(int depth, int output, Bitmap counted, int total) {
        Bitmap lists = elementsAt(depth);
        int entries = encoded.levels().length();
        dispatch(
                LISTS,
                entries + 1L,
                entries,
                lists.bits(),
                lists.ranks(),
                encoded.elements(depth),
                counted.bits(),
                counted.ranks(),
                total,
                output);
    }

    /** Marks where a part of the leaf's path, or else the scalar, is not null. */
    private Bitmap present(int part) {
        if (!encoded.hasNulls(part)) {
            return Bitmap.ALL_SET;
        }
        int depth = leaf.listsAbove(part);
        Runs.Placed levels = placed.levels();
        return bitmap(
                LEVELS,
                encoded.elements(depth),
                levels.starts(),
                levels.details(),
                levels.count(),
                leaf.levelAt(part),
                entriesAt(depth));
    }

    /** Runs a kernel whose parameters are the number of items, the addresses of the bitmap, and then some more. */
    private Bitmap bitmap(KernelSource kernel, int items, int... more) {
        int words = (int) Sizes.ceilDiv(items, Integer.SIZE);
        Bitmap bitmap = new Bitmap(arena.allocate(words), arena.allocate(words + 1L));
        dispatch(
                kernel,
                words,
                IntStream.concat(IntStream.of(items, bitmap.bits(), bitmap.ranks()), IntStream.of(more))
                        .toArray());
        PrefixSum.record(device, commands, arena, bitmap.ranks(), words);
        return bitmap;
    }

    private ColumnLayout decodeValues(int tables, Bitmap present) {
        int bits = leaf.valueBits();
        int elements = encoded.elements(leaf.lists());
        int target = arena.allocateBits((long) elements * bits);
        BigInteger bound = BigInteger.TEN.pow(leaf.digits());
        dispatch(
                VALUES,
                Sizes.ceilDiv(elements, Math.max(Integer.SIZE / bits, 1)),
                bound.intValue(),
                bound.shiftRight(Integer.SIZE).intValue(),
                bound.shiftRight(2 * Integer.SIZE).intValue(),
                bound.shiftRight(3 * Integer.SIZE).intValue(),
                placed.values().starts(),
                placed.values().details(),
                placed.values().count(),
                tables,
                elements,
                present.bits(),
                present.ranks(),
                bits,
                target,
                leaf.digits(),
                Flag.BAD_VALUE.bit());
        return new ColumnLayout(
                elements,
                bytes(present.bits()),
                bytes(target),
                0,
                0,
                leaf.type().register() == Register.TEXT);
    }

    private void dispatch(KernelSource kernel, long invocations, int... parameters) {
        commands.dispatch(device.kernel(kernel), invocations, parameters, arena.buffer());
    }

    private static long bytes(int words) {
        return (long) words * Integer.BYTES;
    }
}
