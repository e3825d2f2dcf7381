package dev.sparkwebgpu.runtime.task;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostEvaluator;
import dev.sparkwebgpu.bridge.HostFunction;
import dev.sparkwebgpu.bridge.spill.SpillSpace;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Grid;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import dev.sparkwebgpu.kernels.device.Timings;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.wgpu.Cancellation;
import dev.sparkwebgpu.runtime.column.StageInput;
import dev.sparkwebgpu.runtime.column.UnsafeRows;
import dev.sparkwebgpu.runtime.env.Devices;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.replay.ReplayCause;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.spark.TaskEnd;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One partition of a stage. It gives the stage's {@link Operator} a device, an input and Spark's replay, and frees all
 * that they hold when the output ends or Spark's task does.
 */
public final class StageTask {
    private static final Logger LOG = LoggerFactory.getLogger(StageTask.class);

    /** This task's partition of one of the stage's children. */
    public interface Child {
        StageInput open(StageTask task);
    }

    private final StageWork work;
    private final int partition;
    private final List<Child> children;
    private final Timings timings = new Timings();
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final CpuWork cpuWork;
    private ReplayCause lastCause = ReplayCause.NO_DEVICE;
    private String lastMessage = "there is no usable device";
    private Optional<GpuDevice> device = Optional.empty();
    private @Nullable StageInput input;
    private @Nullable Operator operator;
    private boolean isClosed;

    private StageTask(StageWork work, int partition, List<Child> children) {
        this.work = work;
        this.partition = partition;
        this.children = children;
        cpuWork = new CpuWork(work);
        atEnd(() -> work.details().add(timings));
        atEnd(() -> cpuWork.warnIfMost(timings));
    }

    /**
     * Returns the output of a partition. Nothing is opened before the first output is asked for.
     *
     * @param children the streamed one, and then the build side of a shuffled join
     */
    public static Operator run(StageWork work, int partition, List<Child> children) {
        StageTask task = new StageTask(work, partition, children);
        TaskEnd.register(() -> task.close());
        return task::next;
    }

    private @Nullable Output next() {
        if (isClosed) {
            return null;
        }
        if (operator == null) {
            operator = work.stage().operator().open(this);
            atEnd(operator::close);
        }
        Output output = operator.next();
        if (output == null) {
            // Closing cannot wait for Spark's task, which under a coalesce reads many partitions.
            close();
        }
        return output;
    }

    private void close() {
        isClosed = true;
        if (!closers.isEmpty()) {
            try {
                closers.pop().run();
            } finally {
                close();
            }
        }
        input = null;
        operator = null;
    }

    public StageWork work() {
        return work;
    }

    public int partition() {
        return partition;
    }

    /** Is empty before {@link #open}, and if no batch will go to a device. */
    public Optional<GpuDevice> device() {
        return device;
    }

    /** Exists once the task is {@linkplain #open open}. */
    public StageInput input() {
        return requireNonNull(input);
    }

    public Timings timings() {
        return timings;
    }

    public SpillSpace spills() {
        return new LocalSpills(work.details().spilledBytes());
    }

    /** Registers a clean-up action. Actions run in reverse order of registration. */
    public void atEnd(Runnable closer) {
        closers.push(closer);
    }

    /** Opens the input, and returns a device that can run these programs if there is one. */
    public Optional<GpuDevice> open(List<DeviceProgram> programs) {
        try {
            for (DeviceProgram program : programs) {
                device = Optional.of(Devices.get(work.settings().deviceOptions(), program));
            }
        } catch (NoDeviceException cause) {
            Devices.fallBack(work.settings(), cause);
            device = Optional.empty();
        }
        input = work.stage().input().open(this);
        return device;
    }

    /** The task closes the result. */
    public StageInput openChild(int number) {
        StageInput opened = children.get(number).open(this);
        atEnd(opened::close);
        return opened;
    }

    /** The largest batch to read. On the device a batch may take {@code growth} times its size on the host. */
    public BatchSize batchSize(int growth) {
        GpuDevice open = device.orElseThrow();
        long largest = DeviceProgram.largestBuffer(open) / (input().hasTables() ? 4 : 2);
        return new BatchSize(
                work.settings().batchRows(),
                Math.min(HostMemory.batchBytes(), largest),
                // Decoding takes an invocation for each value.
                Math.min(Math.min(HostMemory.batchBytes() * growth, largest), Grid.mostInvocations(open.limits())));
    }

    /** For a program that reads the stage's input. The caller closes the runner. */
    public DeviceRunner inputRunner(DeviceProgram program) {
        return runner(program, work.details().uploadedBytes());
    }

    /** For a program that reads anything else, such as states or sorted runs. The caller closes the runner. */
    public DeviceRunner runner(DeviceProgram program) {
        return runner(program, work.details().otherUploadedBytes());
    }

    private DeviceRunner runner(DeviceProgram program, SQLMetric uploadedBytes) {
        DeviceRunner runner = new DeviceRunner(device.orElseThrow(), program, HostMemory.allocator(), timings);
        atEnd(() -> {
            uploadedBytes.add(runner.uploadedBytes());
            work.details().readBackBytes().add(runner.readBackBytes());
        });
        return runner;
    }

    /** Runs a program that gives no batch of output, or throws {@link DeviceFailure}. */
    public void runOnce(DeviceProgram program, Batch batch) {
        try (DeviceRunner runner = new DeviceRunner(device.orElseThrow(), program, HostMemory.allocator(), timings)) {
            work.details().readBackBytes().add(runner.runWithoutOutput(batch));
            work.details().uploadedBytes().add(runner.uploadedBytes());
            work.metrics().gpuBatches().add(1);
            resumeOnDevice();
        }
    }

    /** The evaluator for the expressions of the stage's first program. The caller closes it. */
    HostEvaluator hostEvaluator() {
        GpuDevice open = device.orElseThrow();
        return new HostEvaluator(
                work.stage().hostExpressions().stream()
                        .<HostFunction>map(expression -> new HostProjection(expression, timings, cpuWork))
                        .toList(),
                open,
                this::inputRunner,
                // A batch and its tables leave at least a quarter of a buffer free.
                Math.min(DeviceProgram.largestBuffer(open) / 4, HostMemory.batchBytes()));
    }

    /** Says that the device has given output again, so that any replay before it is over. */
    void resumeOnDevice() {
        cpuWork.endReplay();
    }

    /** Counts and reports that Spark takes over some rows from the device, or throws if strict mode forbids that. */
    public void giveUp(DeviceFailure cause) {
        report(cause);
        countReplay();
    }

    void report(DeviceFailure cause) {
        lastCause = ReplayCause.of(cause);
        lastMessage = String.valueOf(cause.getMessage());
        if (cause.wasFlagged()) {
            LOG.info("Spark replays a batch: {}", cause.getMessage());
        } else {
            Devices.fallBack(work.settings(), cause);
        }
    }

    private void countReplay() {
        cpuWork.beginReplay(lastCause, lastMessage);
    }

    /** Runs Spark's operators on all the input that no batch has held. */
    public Iterator<InternalRow> replayRest(Replayer operators) {
        Iterator<InternalRow> rows = rowsForSpark();
        return rows.hasNext()
                ? operators.run(true, partition, rows, input().restOfTable())
                : Collections.emptyIterator();
    }

    /** All the input that no batch has held. If there is any, that counts as a replay. */
    public Iterator<InternalRow> rowsForSpark() {
        Iterator<InternalRow> rows = input().rest();
        if (!rows.hasNext()) {
            return Collections.emptyIterator();
        }
        countReplay();
        return UnsafeRows.of(rows, work.inputTypes());
    }

    /** Runs Spark's operators on some rows. */
    public Iterator<InternalRow> through(Replayer operators, Iterator<InternalRow> rows) {
        return operators.run(true, partition, rows, Collections.emptyIterator());
    }

    /** Counts rows for which the operator itself has Spark evaluate something. */
    public void countHostRows(int rows, String cause) {
        cpuWork.countHostRows(rows, cause);
    }

    /** Ends the rows after this many, without asking for more. */
    public static Iterator<InternalRow> taking(long count, Iterator<InternalRow> rows) {
        return new AbstractIterator<>() {
            private long taken;

            @Override
            protected InternalRow computeNext() {
                return taken++ < count && rows.hasNext() ? rows.next() : endOfData();
            }
        };
    }

    /** Skips the rows of a replay that the device has given already. */
    public static Iterator<InternalRow> skipping(long count, Iterator<InternalRow> rows) {
        for (long skipped = 0; skipped < count && rows.hasNext(); skipped++) {
            Cancellation.check();
            rows.next();
        }
        return rows;
    }
}
