package dev.sparkwebgpu.runtime.task;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.BatchLoop;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.Replay;
import dev.sparkwebgpu.bridge.spill.SpillSpace;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Grid;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import dev.sparkwebgpu.kernels.device.Timings;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.wgpu.Cancellation;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.column.ResultVector;
import dev.sparkwebgpu.runtime.column.RowsAsBatches;
import dev.sparkwebgpu.runtime.column.StageInput;
import dev.sparkwebgpu.runtime.column.WideRow;
import dev.sparkwebgpu.runtime.env.Devices;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.join.JoinInput;
import dev.sparkwebgpu.runtime.join.TableMaker;
import dev.sparkwebgpu.runtime.replay.ReplayCause;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one partition of any stage does: it opens the input, has Spark replay rows, and presents output as batches or
 * rows. All that it holds is freed when its output ends, or the task does.
 */
public final class StageTask {
    private static final Logger LOG = LoggerFactory.getLogger(StageTask.class);

    public interface Opener {
        /** {@code device} is empty if no batch will go to one. */
        StageInput open(Optional<GpuDevice> device, Timings timings);
    }

    /** {@code table} is the build side of a shuffled join, and gives host batches. */
    public record Inputs(Opener streamed, @Nullable Supplier<StageInput> table) {}

    /** What becomes of the output of the device and of Spark. */
    public interface Sink {
        /** The bounds for the input batch of this number, counted from 0. */
        BatchSize size(int number);

        /** The batch stays open while the result is read. */
        Iterator<Object> ofBatch(HostBatch batch);

        Iterator<Object> ofRows(Iterator<InternalRow> rows);

        /** See {@link BatchLoop.Listener#read}. */
        default Optional<Iterable<Object>> read(DeviceProgram.Execution execution, DeviceBatch batch) {
            return Optional.empty();
        }

        /** See {@link BatchLoop.Listener#admit}. */
        default void admit(HostBatch batch, long rowsConsumed) {}

        default boolean replayIsFinal() {
            return false;
        }
    }

    private final StageWork work;
    private final int partition;
    private final Inputs inputs;
    private final Timings timings = new Timings();
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private ReplayCause lastCause = ReplayCause.NO_DEVICE;
    private @Nullable StageInput input;
    private @Nullable RowsAsBatches presentedRows;

    private StageTask(StageWork work, int partition, Inputs inputs) {
        this.work = work;
        this.partition = partition;
        this.inputs = inputs;
        atEnd(() -> work.details().add(timings));
        atEnd(this::closePresentedRows);
    }

    /** The output of a partition, in batches or rows. */
    public static Iterator<Object> run(StageWork work, int partition, Inputs inputs) {
        StageTask task = new StageTask(work, partition, inputs);
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) context -> task.close());
        // Under a coalesce, one task reads many partitions.
        List<Supplier<Iterator<Object>>> phases =
                List.of(() -> work.computation().run(task), () -> {
                    task.close();
                    return Collections.emptyIterator();
                });
        return Scala.concat(Scala.mapped(phases.iterator(), Supplier::get));
    }

    private void close() {
        if (!closers.isEmpty()) {
            try {
                closers.pop().run();
            } finally {
                close();
            }
        }
        input = null;
    }

    public StageWork work() {
        return work;
    }

    public int partition() {
        return partition;
    }

    public Inputs inputs() {
        return inputs;
    }

    /** It is there once the task is {@linkplain #open open}. */
    public StageInput input() {
        return requireNonNull(input);
    }

    public Timings timings() {
        return timings;
    }

    public SpillSpace spills() {
        return new LocalSpills(work.details().spilledBytes());
    }

    /** Runs something at the end, before all that was given earlier. */
    public void atEnd(Runnable closer) {
        closers.push(closer);
    }

    /** Opens the input, and returns a device that can run these programs if there is one. It must come first. */
    public Optional<GpuDevice> open(List<DeviceProgram> programs) {
        Optional<GpuDevice> device = Optional.empty();
        try {
            for (DeviceProgram program : programs) {
                device = Optional.of(Devices.get(work.settings().deviceOptions(), program));
            }
        } catch (NoDeviceException cause) {
            Devices.fallBack(work.settings(), cause);
            device = Optional.empty();
        }
        input = closedAtEnd(inputs.streamed().open(device, timings));
        if (!work.tables().isEmpty()) {
            JoinInput joined = new JoinInput(
                    work.inputTypes(),
                    input,
                    work.tables(),
                    inputs.table() == null ? null : closedAtEnd(inputs.table().get()));
            device.ifPresent(open -> joined.use(new TableMaker(
                    open.residents(), program -> runner(open, program), spills(), TableMaker.mostBytes(open))));
            input = closedAtEnd(joined);
        }
        return device;
    }

    private StageInput closedAtEnd(StageInput opened) {
        atEnd(opened::close);
        return opened;
    }

    /** {@code growth} is how many times its size on the host a batch may have on the device. */
    public BatchSize batchSize(GpuDevice device, int growth) {
        // The tables of joins share a batch's buffer.
        long largest = DeviceProgram.largestBuffer(device) / (work.tables().isEmpty() ? 2 : 4);
        return new BatchSize(
                work.settings().batchRows(),
                Math.min(HostMemory.batchBytes(), largest),
                // Decoding takes an invocation for each value.
                Math.min(Math.min(HostMemory.batchBytes() * growth, largest), Grid.mostInvocations(device.limits())));
    }

    public DeviceRunner runner(GpuDevice device, DeviceProgram program) {
        DeviceRunner runner = new DeviceRunner(device, program, HostMemory.allocator(), timings);
        atEnd(() -> work.details().readBackBytes().add(runner.readBackBytes()));
        return runner;
    }

    /** Runs a program on each batch, or else the operators that it stands for. */
    public Iterator<Object> loop(GpuDevice device, DeviceProgram program, Replayer operators, Sink sink) {
        DeviceRunner runner = runner(device, program);
        atEnd(() -> work.details().uploadedBytes().add(runner.uploadedBytes()));
        Callbacks callbacks = new Callbacks(operators, sink);
        BatchLoop<Object> loop =
                new BatchLoop<>(runner, requireNonNull(input), callbacks, callbacks, HostMemory.allocator());
        atEnd(loop::close);
        return loop;
    }

    /** The same as plain units: the device's batches, and from the first replay on only Spark's rows. */
    public Iterator<Object> batchesThenRows(
            GpuDevice device,
            DeviceProgram program,
            Replayer operators,
            BatchSize size,
            ObjLongConsumer<HostBatch> admission) {
        return loop(device, program, operators, new Sink() {
            @Override
            public BatchSize size(int number) {
                return size;
            }

            @Override
            public Iterator<Object> ofBatch(HostBatch batch) {
                return List.<Object>of(batch).iterator();
            }

            @Override
            public Iterator<Object> ofRows(Iterator<InternalRow> rows) {
                return units(rows);
            }

            @Override
            public void admit(HostBatch batch, long rowsConsumed) {
                admission.accept(batch, rowsConsumed);
            }

            @Override
            public boolean replayIsFinal() {
                return true;
            }
        });
    }

    private final class Callbacks implements Replay<Object>, BatchLoop.Listener<Object> {
        private final Replayer operators;
        private final Sink sink;

        Callbacks(Replayer operators, Sink sink) {
            this.operators = operators;
            this.sink = sink;
        }

        @Override
        public BatchSize size(int number) {
            return sink.size(number);
        }

        @Override
        public void admit(HostBatch batch, long rowsConsumed) {
            sink.admit(batch, rowsConsumed);
        }

        @Override
        public Optional<Iterable<Object>> read(DeviceProgram.Execution execution, DeviceBatch batch) {
            return sink.read(execution, batch);
        }

        @Override
        public Iterator<Object> output(HostBatch batch) {
            return sink.ofBatch(batch);
        }

        @Override
        public void batchComputed() {
            work.metrics().gpuBatches().add(1);
        }

        @Override
        public boolean replayIsFinal() {
            return sink.replayIsFinal() || (input instanceof JoinInput joined && joined.replayIsFinal());
        }

        @Override
        public Iterator<Object> batch(Batch batch, long skippedRows, DeviceFailure cause) {
            giveUp(cause);
            Iterator<InternalRow> all = operators.run(
                    false,
                    partition,
                    requireNonNull(input).rowsOf(batch),
                    input instanceof JoinInput joined ? joined.tableRowsOf(batch) : Collections.emptyIterator());
            return sink.ofRows(skipping(skippedRows, all));
        }

        @Override
        public Iterator<Object> rest(@Nullable DeviceFailure refusal) {
            if (refusal != null) {
                report(refusal);
            }
            return sink.ofRows(replayRest(operators));
        }
    }

    /** Passes over the rows of a replay that the device has given already. */
    public static Iterator<InternalRow> skipping(long count, Iterator<InternalRow> rows) {
        for (long skipped = 0; skipped < count && rows.hasNext(); skipped++) {
            Cancellation.check();
            rows.next();
        }
        return rows;
    }

    /** Counts and reports that Spark takes over from the device, or throws if that is forbidden. */
    public void giveUp(DeviceFailure cause) {
        report(cause);
        countReplay();
    }

    private void report(DeviceFailure cause) {
        lastCause = ReplayCause.of(cause);
        if (cause.wasFlagged()) {
            LOG.info("Spark replays a batch: {}", cause.getMessage());
        } else {
            Devices.fallBack(work.settings(), cause);
        }
    }

    private void countReplay() {
        work.metrics().replayedBatches().add(1);
        work.details().count(lastCause);
    }

    /** What some operators give for all the input that no batch has held. */
    public Iterator<InternalRow> replayRest(Replayer operators) {
        Iterator<InternalRow> rows = requireNonNull(input).rest();
        if (!rows.hasNext()) {
            return Collections.emptyIterator();
        }
        countReplay();
        Iterator<InternalRow> table = input instanceof JoinInput joined
                ? unsafe(joined.restOfTable(), work.tables().get(0).types())
                : Collections.emptyIterator();
        return operators.run(true, partition, unsafe(rows, work.inputTypes()), table);
    }

    public static Iterator<InternalRow> unsafe(Iterator<InternalRow> rows, List<DataType> types) {
        UnsafeProjection projection = UnsafeProjection.create(types.toArray(DataType[]::new));
        return Scala.mapped(rows, row -> row instanceof UnsafeRow ? row : projection.apply(row));
    }

    public Iterator<InternalRow> through(Replayer operators, Iterator<InternalRow> rows) {
        return operators.run(true, partition, rows, Collections.emptyIterator());
    }

    /** Counts a batch of output before it is given, unless the task was cancelled. */
    public void countOutput(int rows) {
        TaskContext.get().killTaskIfInterrupted();
        work.metrics().outputRows().add(rows);
    }

    /** The stage's output for a batch, which must stay open while that is read. */
    public Iterator<Object> present(HostBatch batch) {
        if (WideRow.isIn(batch)) {
            return present(new BatchRows(batch, work.outputTypes()));
        }
        countOutput(batch.rows());
        return work.columnar()
                ? List.<Object>of(ResultVector.view(batch, work.outputTypes())).iterator()
                : units(new BatchRows(batch, work.outputTypes()));
    }

    /** The stage's output for rows that Spark computed. It ends that of an earlier call. */
    public Iterator<Object> present(Iterator<InternalRow> rows) {
        Iterator<InternalRow> counted = Scala.mapped(rows, row -> {
            work.metrics().outputRows().add(1);
            return row;
        });
        if (!work.columnar()) {
            return units(counted);
        }
        closePresentedRows();
        presentedRows = new RowsAsBatches(work.outputTypes(), counted);
        return units(presentedRows);
    }

    @SuppressWarnings("unchecked")
    static Iterator<Object> units(Iterator<?> iterator) {
        return (Iterator<Object>) iterator;
    }

    private void closePresentedRows() {
        if (presentedRows != null) {
            presentedRows.close();
        }
    }
}
