package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.wgpu.Cancellation;
import dev.sparkwebgpu.kernels.wgpu.Futures;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * The output of one partition, in order. The device answers each batch that it can. One that does not fit is halved,
 * and one that the device cannot answer is replayed from the first row that it has not given.
 *
 * @param <T> the unit of output, which is valid until the next call of {@link #hasNext}
 */
public final class BatchLoop<T> implements Iterator<T>, AutoCloseable {
    // Trouble that comes this often in a row is likely to go on, and trying the device first only costs time.
    private static final int MOST_REPLAYS_IN_A_ROW = 3;

    private static final Executor WAITERS = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "webgpu-batch");
        thread.setDaemon(true);
        return thread;
    });

    /** What the loop needs of its caller, besides input and replay. */
    public interface Listener<T> {
        /** The bounds for the input batch of this number, counted from 0. */
        BatchSize size(int number);

        /**
         * Sees each batch as the device gives it, maybe on another thread, and throws {@link FlaggedException} to have
         * its rows replayed instead.
         */
        default void admit(HostBatch batch, long rowsConsumed) {}

        /**
         * May read a batch from the device in a way of its own, maybe on another thread, or throw {@link
         * FlaggedException}. Such a batch is neither admitted nor presented, and the task's thread asks for its units.
         */
        default Optional<Iterable<T>> read(DeviceProgram.Execution execution, DeviceBatch batch) {
            return Optional.empty();
        }

        /** Presents a batch that the device computed. It stays open while the result is read. */
        Iterator<T> output(HostBatch batch);

        /** The device has answered all of one input batch. */
        void batchComputed();

        /** Whether all that follows a replayed batch must be replayed too. */
        default boolean replayIsFinal() {
            return false;
        }
    }

    private static final class Input {
        final Batch batch;
        long position;

        @Nullable
        DeviceFailure failure;

        Input(Batch batch) {
            this.batch = batch;
        }
    }

    /** {@code batch} stays open while the units are read. */
    private record Output<T>(Iterable<T> units, @Nullable HostBatch batch) {
        void close() {
            if (batch != null) {
                batch.close();
            }
        }
    }

    private final DeviceRunner runner;
    private final BatchSource source;
    private final Replay<T> replay;
    private final Listener<T> listener;
    private final BufferAllocator allocator;

    private final Deque<Input> inputs = new ArrayDeque<>();
    private final Deque<Output<T>> outputs = new ArrayDeque<>();
    private Iterator<T> current = Collections.emptyIterator();
    private @Nullable Batch beingRead;
    private @Nullable Exception sourceError;
    private @Nullable DeviceFailure refusal;
    private int batchesRead;
    private int replaysInARow;
    private boolean sourceEnded;

    /** The loop closes the runner. */
    public BatchLoop(
            DeviceRunner runner,
            BatchSource source,
            Replay<T> replay,
            Listener<T> listener,
            BufferAllocator allocator) {
        this.runner = runner;
        this.source = source;
        this.replay = replay;
        this.listener = listener;
        this.allocator = allocator;
    }

    @Override
    public boolean hasNext() {
        while (!current.hasNext()) {
            closeWhatWasRead();
            if (!outputs.isEmpty()) {
                Output<T> output = outputs.removeFirst();
                beingRead = output.batch();
                current = output.units().iterator();
            } else if (!inputs.isEmpty()) {
                advance(inputs.getFirst());
            } else if (sourceError != null) {
                BatchLoop.<RuntimeException>rethrow(sourceError);
            } else if (refusal != null) {
                current = replay.rest(refusal);
                refusal = null;
            } else if (!sourceEnded) {
                readSource();
            } else {
                return false;
            }
        }
        return true;
    }

    @Override
    public T next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return current.next();
    }

    private void readSource() {
        if (replaysInARow >= MOST_REPLAYS_IN_A_ROW) {
            sourceEnded = true;
            current = replay.rest(null);
            return;
        }
        Batch batch = null;
        try {
            batch = source.next(listener.size(batchesRead++));
        } catch (DeviceFailure failure) {
            refusal = failure;
        }
        if (batch == null) {
            sourceEnded = true;
        } else {
            inputs.add(new Input(batch));
        }
    }

    private void advance(Input input) {
        DeviceFailure failure = input.failure;
        if (failure == null) {
            compute(input);
            return;
        }
        beingRead = inputs.removeFirst().batch;
        boolean mayHalve = failure.didNotFit() && input.position == 0 && replaysInARow < MOST_REPLAYS_IN_A_ROW;
        List<Batch> halves = mayHalve ? beingRead.halves(allocator) : List.of();
        if (!halves.isEmpty()) {
            inputs.addFirst(new Input(halves.get(1)));
            inputs.addFirst(new Input(halves.get(0)));
            return;
        }
        replaysInARow++;
        if (listener.replayIsFinal()) {
            replaysInARow = MOST_REPLAYS_IN_A_ROW;
            inputs.forEach(waiting -> waiting.failure = failure);
        }
        current = replay.batch(beingRead, input.position, failure);
    }

    private void compute(Input input) {
        // With every core busy, a second thread pays only if there is something long to overlap.
        boolean readsAhead = (source.wantsReadAhead() || runner.outputWasLarge())
                && (batchesRead > 1 || !beginsSmall())
                && inputs.size() == 1
                && !sourceEnded
                && sourceError == null
                && replaysInARow == 0;
        if (readsAhead ? runWhileReading(input) : run(input)) {
            inputs.removeFirst().batch.close();
            replaysInARow = 0;
            listener.batchComputed();
        }
    }

    /** Whether the first batch is meant for a reader that may want no more. */
    private boolean beginsSmall() {
        return listener.size(0).rows() < listener.size(1).rows();
    }

    /** The task's own thread reads, as Spark's readers expect, and another waits for the device. */
    private boolean runWhileReading(Input input) {
        CompletableFuture<Boolean> done =
                CompletableFuture.supplyAsync(Cancellation.sharedWith(() -> run(input)), WAITERS);
        try {
            readSource();
        } catch (Exception error) {
            // It waits for the rows before it: under a LIMIT, Spark may never have met it.
            sourceError = error;
        } finally {
            done.exceptionally(thrownBelow -> false).join();
        }
        return Futures.join(done);
    }

    /** Scala throws checked exceptions without declaring them. */
    @SuppressWarnings("unchecked")
    private static <E extends Exception> void rethrow(Exception error) throws E {
        throw (E) error;
    }

    /** Returns whether the device has given all of the batch's output. */
    private boolean run(Input input) {
        try {
            return runner.run(input.batch, input.position, 2 * listener.size(0).bytes(), (execution, output, end) -> {
                listener.read(execution, output)
                        .ifPresentOrElse(
                                units -> outputs.add(new Output<>(units, null)),
                                () -> admit(runner.download(execution, output), end - input.position));
                input.position = end;
            });
        } catch (DeviceFailure failure) {
            input.failure = failure;
            return false;
        }
    }

    private void admit(HostBatch batch, long rowsConsumed) {
        outputs.add(new Output<>(() -> listener.output(batch), batch));
        try {
            listener.admit(batch, rowsConsumed);
        } catch (FlaggedException refused) {
            outputs.removeLast().close();
            throw refused;
        }
    }

    private void closeWhatWasRead() {
        current = Collections.emptyIterator();
        if (beingRead != null) {
            beingRead.close();
            beingRead = null;
        }
    }

    @Override
    public void close() {
        sourceEnded = true;
        closeWhatWasRead();
        outputs.forEach(Output::close);
        outputs.clear();
        inputs.forEach(input -> input.batch.close());
        inputs.clear();
        runner.close();
    }
}
