package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.wgpu.Cancellation;
import dev.sparkwebgpu.kernels.wgpu.Futures;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Runs a program on the batches of one partition, and gives the results in the order of the input. A batch that does not
 * fit the device is halved. The host answers the rows that kernels doubt. Any other batch that the device cannot answer is handed back to the caller, to be replayed.
 *
 * @param <T> what the caller makes of a batch of output
 */
public final class BatchLoop<T extends BatchLoop.Closeable> implements AutoCloseable {
    // After this many failures in a row more are likely, and trying the device first only costs time.
    private static final int MOST_REPLAYS_IN_A_ROW = 3;
    private static final Executor WAITERS = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "webgpu-batch");
        thread.setDaemon(true);
        return thread;
    });

    /** Output that may hold memory. */
    public interface Closeable {
        void close();

        /** Whether the batch of input must stay open for as long as this output does. */
        default boolean needsItsInput() {
            return false;
        }
    }

    /** The part of a batch of input that one batch of output stands for, between two of the program's positions. */
    public record Slice(Batch input, long first, long end, Share share) {
        public long rows() {
            return end - first;
        }
    }

    /** Reads a batch of output from the device, possibly on another thread. */
    public interface Reader<T> {
        /** May throw {@link FlaggedException}, to have the batch's rows replayed instead. */
        T read(DeviceProgram.Execution execution, DeviceBatch output, Slice slice);
    }

    private final class Input {
        final Batch batch;
        final AnsweredBatch answered;
        long position;
        boolean isLast;

        @Nullable
        DeviceFailure failure;

        Input(Batch batch) {
            this.batch = batch;
            answered = host.view(batch);
        }

        void close() {
            answered.close();
            batch.close();
        }
    }

    private final DeviceRunner runner;
    private final HostEvaluator host;
    private final BatchSource source;
    private final IntFunction<BatchSize> sizes;
    private final boolean replayIsFinal;
    private final Reader<T> reader;
    private final BufferAllocator allocator;
    private final Deque<Input> inputs = new ArrayDeque<>();
    private final Deque<T> outputs = new ArrayDeque<>();
    private @Nullable Closeable given;
    // An input that is answered, and that some of the outputs need.
    private @Nullable Input needed;
    private @Nullable Exception sourceError;
    private @Nullable BatchResult<T> gaveUp;
    private int batchesRead;
    private int batchesComputed;
    private int replaysInARow;
    private boolean sourceEnded;
    private boolean hadResults;

    /**
     * The loop closes the runner and the evaluator.
     *
     * @param sizes the bounds for the input batch of each number, counted from 0
     * @param replayIsFinal whether all that follows a replayed batch must be replayed too
     */
    public BatchLoop(
            DeviceRunner runner,
            HostEvaluator host,
            BatchSource source,
            IntFunction<BatchSize> sizes,
            boolean replayIsFinal,
            Reader<T> reader,
            BufferAllocator allocator) {
        this.runner = runner;
        this.host = host;
        this.source = source;
        this.sizes = sizes;
        this.replayIsFinal = replayIsFinal;
        this.reader = reader;
        this.allocator = allocator;
    }

    /** Returns null at the end. */
    public @Nullable BatchResult<T> next() {
        while (true) {
            closeWhatWasGiven();
            if (!outputs.isEmpty()) {
                T output = outputs.removeFirst();
                given = output;
                return new BatchResult.Computed<>(output);
            } else if (!inputs.isEmpty()) {
                Input input = inputs.getFirst();
                if (input.failure == null) {
                    computeWithHost(input);
                } else if (!halve(input, input.failure)) {
                    return fail(input, input.failure);
                }
            } else if (sourceError != null) {
                ExceptionUtils.rethrow(sourceError);
            } else if (!sourceEnded) {
                readSource();
            } else {
                BatchResult<T> last = gaveUp;
                gaveUp = null;
                return last;
            }
        }
    }

    /** How many input batches the device has answered in full. */
    public int batchesComputed() {
        return batchesComputed;
    }

    private void readSource() {
        Batch batch = null;
        if (replaysInARow >= MOST_REPLAYS_IN_A_ROW) {
            gaveUp = new BatchResult.GaveUp<>(null);
        } else {
            try {
                batch = source.next(host.bound(sizes.apply(batchesRead++)));
            } catch (DeviceFailure refusal) {
                gaveUp = new BatchResult.GaveUp<>(refusal);
            }
        }
        if (batch == null) {
            sourceEnded = true;
        } else {
            inputs.add(new Input(batch));
            inputs.getLast().isLast = source.isAtEnd();
        }
    }

    /** Puts a failed batch's halves in its place, if they may succeed. Returns whether it did. */
    private boolean halve(Input input, DeviceFailure failure) {
        boolean mayHalve = failure.didNotFit() && input.position == 0 && replaysInARow < MOST_REPLAYS_IN_A_ROW;
        List<Batch> halves = mayHalve ? input.batch.halves(allocator) : List.of();
        if (halves.isEmpty()) {
            return false;
        }
        inputs.removeFirst().close();
        inputs.addFirst(new Input(halves.get(1)));
        inputs.addFirst(new Input(halves.get(0)));
        return true;
    }

    private BatchResult<T> fail(Input input, DeviceFailure failure) {
        inputs.removeFirst().answered.close();
        given = input.batch::close;
        hadResults = true;
        replaysInARow++;
        if (replayIsFinal) {
            replaysInARow = MOST_REPLAYS_IN_A_ROW;
            inputs.forEach(waiting -> waiting.failure = failure);
        }
        return new BatchResult.Failed<>(input.batch, input.position, failure);
    }

    /** The host answers on the task's own thread, where users' functions expect to run, and while no device memory is reserved. */
    private void computeWithHost(Input input) {
        if (!answers(input, () -> host.answerExpected(input.answered))) {
            return;
        }
        compute(input);
        DeviceFailure failure = input.failure;
        if (failure != null && answers(input, () -> host.answerRequests(input.answered, failure))) {
            input.failure = null;
        }
    }

    private boolean answers(Input input, Runnable evaluation) {
        try {
            evaluation.run();
            return true;
        } catch (DeviceFailure failure) {
            input.failure = failure;
            return false;
        }
    }

    private void compute(Input input) {
        // With every core busy, a second thread pays only if there is something long to overlap.
        boolean readsAhead = (source.wantsReadAhead() || runner.outputWasLarge())
                && (batchesRead > 1 || !beginsSmall())
                && inputs.size() == 1
                && !input.isLast
                && !input.batch.isHeld()
                && !sourceEnded
                && sourceError == null
                && replaysInARow == 0;
        if (readsAhead ? runWhileReading(input) : run(input)) {
            needed = inputs.removeFirst();
            if (outputs.stream().noneMatch(Closeable::needsItsInput)) {
                closeNeeded();
            }
            replaysInARow = 0;
            batchesComputed++;
        }
    }

    /** Whether the first batch is small, for the sake of a caller that may want no more rows. */
    private boolean beginsSmall() {
        return sizes.apply(0).rows() < sizes.apply(1).rows();
    }

    /** The task's own thread reads the source, as Spark's readers expect, and another thread waits for the device. */
    private boolean runWhileReading(Input input) {
        CompletableFuture<Boolean> done =
                CompletableFuture.supplyAsync(Cancellation.sharedWith(() -> run(input)), WAITERS);
        try {
            readSource();
        } catch (Exception error) {
            // Delay this read error until earlier rows are returned. Under a LIMIT, Spark might stop before the bad
            // row.
            sourceError = error;
        } finally {
            done.exceptionally(thrownBelow -> false).join();
        }
        return Futures.join(done);
    }

    /** Returns whether the device has given all of the batch's output. */
    private boolean run(Input input) {
        try {
            return runner.run(
                    input.answered, input.position, 2 * sizes.apply(0).bytes(), (execution, output, end, isLast) -> {
                        // Rows that are computed again may come in another order, in which a position means nothing.
                        if (!isLast) {
                            input.batch.moveToHost();
                        }
                        Share share = Share.of(!hadResults, isLast && input.isLast);
                        outputs.add(reader.read(execution, output, new Slice(input.batch, input.position, end, share)));
                        hadResults = true;
                        input.position = end;
                    });
        } catch (DeviceFailure failure) {
            input.failure = failure;
            return false;
        }
    }

    private void closeWhatWasGiven() {
        if (given != null) {
            given.close();
            given = null;
        }
        if (outputs.isEmpty()) {
            closeNeeded();
        }
    }

    private void closeNeeded() {
        if (needed != null) {
            needed.close();
            needed = null;
        }
    }

    @Override
    public void close() {
        sourceEnded = true;
        gaveUp = null;
        outputs.forEach(Closeable::close);
        outputs.clear();
        closeWhatWasGiven();
        inputs.forEach(Input::close);
        inputs.clear();
        host.close();
        runner.close();
    }
}
