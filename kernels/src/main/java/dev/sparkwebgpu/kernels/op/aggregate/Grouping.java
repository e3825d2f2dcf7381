package dev.sparkwebgpu.kernels.op.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.op.PrefixSum;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.IntBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Numbers the groups of one batch, and reduces its columns. The kernels are the same for every query. */
final class Grouping {
    /** As many as fit the parameters of a kernel at WebGPU's default limits. */
    static final int MOST_KEYS = 1024;

    /** A slot, a mark, and up to four words of the hash table. */
    static final int SCRATCH_BYTES_PER_ROW = 6 * Integer.BYTES;

    private static final int ROWS_PER_INVOCATION = 16;
    private static final int ZEROS = 4;
    private static final String CONSTANTS =
            """

            const TOO_LONG = %s;
            const LONGEST_TEXT = %su;
            const PRIVATE_SLOTS = 256u;
            const ROWS_PER_INVOCATION = %su;
            """.formatted(Flag.TOO_LONG.wgsl(), Flag.LONGEST_TEXT_BYTES, ROWS_PER_INVOCATION);
    private static final KernelSource HASH_FEW_KEYS = hashKernel(8);
    private static final KernelSource HASH_MANY_KEYS = hashKernel(MOST_KEYS);
    private static final KernelSource MARK_FIRSTS = WgslLibrary.kernel("aggregate/mark_firsts");
    private static final KernelSource NUMBER_GROUPS = WgslLibrary.kernel("aggregate/number_groups");
    private static final KernelSource SUM = kernel("sum", "");
    private static final KernelSource PICK = kernel("pick", "");

    /** The word addresses in scratch of a reduction's column. {@code validity} is 0 if it has no nulls. */
    record Place(int validity, int values) {}

    private final GpuDevice device;
    private final Commands commands;
    private final Arena scratch;
    private final DeviceBatch input;
    private final Map<Expr, ColumnLayout> columns;
    private final Map<Reduction, Place> places = new HashMap<>();
    private int groupOfRow;
    private int numbers;
    private int groups = 1;

    /** The first word of {@code scratch} must be zero, and gets flags. */
    Grouping(GpuDevice device, Commands commands, Arena scratch, DeviceBatch input, Map<Expr, ColumnLayout> columns) {
        this.device = device;
        this.commands = commands;
        this.scratch = scratch;
        this.input = input;
        this.columns = columns;
    }

    private static KernelSource hashKernel(int keys) {
        return kernel("hash_rows", "const MOST_KEYS = " + keys + ";\n");
    }

    private static KernelSource kernel(String name, String constants) {
        return WgslLibrary.link(name, WgslLibrary.resource("aggregate/" + name + ".wgsl") + CONSTANTS + constants);
    }

    /** Finds the groups, and returns how many there are. This waits for the device, unless there are no keys. */
    int findGroups(List<Expr> keys) {
        if (keys.isEmpty()) {
            return groups;
        }
        int rows = input.rows();
        groupOfRow = scratch.allocate(rows);
        numbers = scratch.allocate(rows + 1L);
        int slots = (int) Sizes.nextPowerOfTwo(2L * rows);
        int table = scratch.allocate(slots);
        commands.clear(scratch.since(table));
        int room = keys.size() <= 8 ? 8 : MOST_KEYS;
        IntBuffer parameters = parameters(8 + 4 * room).put(new int[] {rows, table, slots - 1, groupOfRow});
        parameters.put(new int[] {keys.size(), 0, 0, 0});
        keys.forEach(key -> parameters.put(describe(key)));
        dispatch(room == MOST_KEYS ? HASH_MANY_KEYS : HASH_FEW_KEYS, rows, parameters);
        commands.dispatch(
                device.kernel(MARK_FIRSTS), rows, new int[] {rows, table, groupOfRow, numbers}, scratch.buffer());
        scratch.release(table);
        PrefixSum.record(device, commands, scratch, numbers, rows);
        IntSupplier flags = commands.readWord(scratch.buffer(), 0);
        IntSupplier total = commands.readWord(scratch.buffer(), (long) numbers + rows);
        commands.await();
        if (flags.getAsInt() != 0) {
            throw new FlaggedException(flags.getAsInt());
        }
        groups = total.getAsInt();
        return groups;
    }

    /** Computes reductions, each after those that it depends on, into the next words of scratch. */
    Map<Reduction, Place> reduce(List<Reduction> reductions) {
        int mark = scratch.mark();
        for (Reduction reduction : reductions) {
            boolean isSum = reduction instanceof Reduction.Sum || reduction instanceof Reduction.Bin;
            places.put(
                    reduction,
                    new Place(
                            isSum ? scratch.allocateBits(groups) : 0,
                            scratch.allocateBits(
                                    (long) groups * reduction.type().bits())));
        }
        commands.clear(scratch.since(mark));
        for (Reduction reduction : reductions) {
            if (reduction instanceof Reduction.Pick pick) {
                pick(pick);
            } else if (reduction instanceof Reduction.Sum sum) {
                sum(sum, sum.countsOnly(), 0, null, List.of(sum.value()));
            } else if (reduction instanceof Reduction.Bin bin) {
                sum(bin, false, bin.below(), bin.highest(), bin.bins());
            } else {
                int[] parameters = {
                    input.rows(), groupOfRow, numbers, place(reduction).values()
                };
                commands.dispatch(device.kernel(NUMBER_GROUPS), input.rows(), parameters, scratch.buffer());
            }
        }
        return places;
    }

    private void pick(Reduction.Pick pick) {
        boolean isFloat = pick.by().type() == Primitive.FLOAT || pick.by().type() == Primitive.DOUBLE;
        IntBuffer parameters = parameters(9)
                .put(new int[] {input.rows(), groupOfRow, place(pick).values(), pick.order().code})
                .put(describe(pick.by()))
                .put(isFloat ? 1 : 0);
        dispatchOnTiles(PICK, parameters);
    }

    private void sum(Reduction sum, boolean countsOnly, int bin, Reduction.@Nullable Pick highest, List<Expr> values) {
        IntBuffer parameters = parameters(12 + 4 * Summing.BINS)
                .put(new int[] {
                    input.rows(), groupOfRow, place(sum).validity(), place(sum).values()
                })
                .put(new int[] {sum.type().bits() / Integer.SIZE, countsOnly ? 1 : 0, bin})
                .put(highest == null ? 0 : place(highest).values())
                .put(highest == null ? new int[4] : describe(highest.by()));
        values.forEach(value -> parameters.put(describe(value)));
        dispatchOnTiles(SUM, parameters);
    }

    private Place place(Reduction reduction) {
        return requireNonNull(places.get(reduction));
    }

    /** A {@code Column} of library/cells.wgsl. */
    private int[] describe(Expr column) {
        ColumnLayout layout = requireNonNull(columns.get(column));
        return new int[] {
            (int) (layout.validity() / Integer.BYTES),
            (int) (layout.values() / Integer.BYTES),
            (int) layout.bytes(),
            column.type().bits()
        };
    }

    private static IntBuffer parameters(int words) {
        return IntBuffer.allocate(ZEROS + words).position(ZEROS);
    }

    private void dispatchOnTiles(KernelSource kernel, IntBuffer parameters) {
        dispatch(kernel, Sizes.ceilDiv(input.rows(), ROWS_PER_INVOCATION), parameters);
    }

    private void dispatch(KernelSource kernel, long invocations, IntBuffer parameters) {
        commands.dispatch(device.kernel(kernel), invocations, parameters.array(), input.buffer(), scratch.buffer());
    }
}
