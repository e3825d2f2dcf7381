package dev.sparkwebgpu.kernels.op.aggregate;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;

/**
 * Turns a batch into states, as {@link AggregatePlan} has them. Each batch of output is of one window of rows, and has
 * each of its keys once, in the order in which they appear. Positions count the rows that reach the aggregation.
 */
public final class AggregateProgram implements DeviceProgram {
    private static final long SMALLEST_WORKSPACE = 4 << 20;
    private static final int MOST_ROWS = 1 << 26;

    private final List<Expr> keys;
    private final List<Object> directory;
    private final List<Expr> written;
    private final List<Reduction> reductions;
    private final List<SumBound> bounds;
    private final SelectProgram rows;
    private final SelectProgram states;

    private AggregateProgram(StateColumns columns) {
        keys = columns.keys();
        directory = columns.directory();
        written = columns.directory(Expr.class);
        reductions = columns.directory(Reduction.class);
        bounds = columns.bounds();
        rows = new SelectProgram(columns.rows());
        states = new SelectProgram(columns.states());
    }

    public static AggregateProgram overRows(AggregatePlan plan) {
        return new AggregateProgram(new StateColumns(plan, false));
    }

    /** The program that merges the plan's states. */
    public static AggregateProgram overStates(AggregatePlan plan) {
        return new AggregateProgram(new StateColumns(plan, true));
    }

    public List<SumBound> bounds() {
        return bounds;
    }

    @Override
    public List<ColumnType> outputTypes() {
        return states.outputTypes();
    }

    @Override
    public List<KernelSource> kernels() {
        return Stream.concat(rows.kernels().stream(), states.kernels().stream()).toList();
    }

    /** Each select has constants and an output. The first one's scratch is in use throughout; the other is shared. */
    @Override
    public List<Long> workspace(GpuDevice device, long inputBytes, int inputRows) {
        long wanted = Math.max(Sizes.nextPowerOfTwo(2 * inputBytes), SMALLEST_WORKSPACE);
        long size = Math.min(wanted, Long.highestOneBit(DeviceProgram.largestBuffer(device) / 2));
        return List.of(rows.constantBytes(), size, size, states.constantBytes(), size, size);
    }

    @Override
    public boolean run(Execution execution, DeviceBatch input, long skippedRows, Receiver receiver) {
        return new Run(execution, receiver, skippedRows).through(input);
    }

    private final class Run {
        private final Execution ofRows;
        private final Execution ofStates;
        private final Receiver receiver;
        private long position;
        private int windowRows;

        Run(Execution execution, Receiver receiver, long position) {
            ofRows = execution.with(execution.workspace().subList(0, 3));
            ofStates = execution.with(execution.workspace().subList(3, 6));
            this.receiver = receiver;
            this.position = position;
        }

        /** How much room the groups take shows only once they are counted, so this halves the rows until they fit. */
        boolean through(DeviceBatch input) {
            long room = ofRows.workspace().get(2).size() / 8 * 7;
            long mostRows = Math.min(room / Math.max(Grouping.SCRATCH_BYTES_PER_ROW, rows.bytesPerRow()), MOST_ROWS);
            while (true) {
                try {
                    return rows.run(ofRows, input, position, (int) Math.max(mostRows, 1), this::aggregate);
                } catch (DoesNotFitException tooLarge) {
                    if (windowRows <= 1) {
                        throw tooLarge;
                    }
                    mostRows = windowRows / 2;
                    windowRows = 0;
                }
            }
        }

        private boolean aggregate(DeviceBatch window, long end) {
            windowRows = window.rows();
            DeviceBatch groups = reduce(window);
            AtomicBoolean wantsMore = new AtomicBoolean();
            states.run(ofStates, groups, 0, (batch, done) -> {
                if (batch.rows() < groups.rows()) {
                    throw new DoesNotFitException("A window's groups", "its buffer's rows", groups.rows(), done);
                }
                windowRows = 0;
                position = end;
                wantsMore.set(receiver.accept(batch, end));
                return true;
            });
            return wantsMore.get();
        }

        /** Returns the input of {@link #states}: the window, with the reductions copied in behind it. */
        private DeviceBatch reduce(DeviceBatch window) {
            Commands commands = ofRows.commands();
            Map<Expr, ColumnLayout> columns = new HashMap<>();
            written.forEach(expr -> columns.put(expr, window.columns().get(columns.size())));
            Arena scratch = new Arena("A window's groups", ofStates.workspace().get(1));
            commands.clear(scratch.since(scratch.allocate(1)));
            Grouping grouping = new Grouping(ofRows.device(), commands, scratch, window, columns);
            int groups = grouping.findGroups(keys);
            int mark = scratch.mark();
            Map<Reduction, Grouping.Place> places = grouping.reduce(reductions);

            Arena both =
                    new Arena("A window with its groups", ofRows.workspace().get(2));
            both.allocate(window.buffer().size() / Integer.BYTES);
            int copy = both.allocate(scratch.mark() - (long) mark);
            commands.copy(scratch.since(mark), both.since(copy));
            commands.copy(scratch.buffer().slice(0, Integer.BYTES), window.buffer());
            IntToLongFunction moved = address -> address == 0 ? 0 : (address - mark + (long) copy) * Integer.BYTES;
            List<ColumnLayout> layouts = new ArrayList<>();
            for (Object column : directory) {
                if (column instanceof Reduction reduction) {
                    Grouping.Place place = requireNonNull(places.get(reduction));
                    layouts.add(new ColumnLayout(
                            groups, moved.applyAsLong(place.validity()), moved.applyAsLong(place.values()), 0, 0));
                } else {
                    layouts.add(requireNonNull(columns.get((Expr) column)));
                }
            }
            return new DeviceBatch(both.since(0), groups, layouts);
        }
    }
}
