package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.wgpu.Futures;
import dev.sparkwebgpu.kernels.wgpu.WgpuException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;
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
        /** Presents a batch that the device computed. It stays open while the result is read. */
        Iterator<T> output(HostBatch batch);

        /** The device has answered all of one input batch. */
        void batchComputed();
    }

    private static final class Input {
        final HostBatch batch;
        long rowsGiven;

        @Nullable
        RuntimeException failure;

        Input(HostBatch batch) {
            this.batch = batch;
        }
    }

    private final DeviceRunner runner;
    private final BatchSource source;
    private final Replay<T> replay;
    private final Listener<T> listener;
    private final BufferAllocator allocator;
    private final BatchSize size;
    private final Deque<Input> inputs = new ArrayDeque<>();
    private final Deque<HostBatch> outputs = new ArrayDeque<>();
    private Iterator<T> current = Collections.emptyIterator();
    private @Nullable HostBatch beingRead;
    private int batchesRead;
    private int replaysInARow;
    private boolean sourceEnded;

    /** The loop closes the runner. */
    public BatchLoop(
            DeviceRunner runner,
            BatchSource source,
            Replay<T> replay,
            Listener<T> listener,
            BufferAllocator allocator,
            BatchSize size) {
        this.runner = runner;
        this.source = source;
        this.replay = replay;
        this.listener = listener;
        this.allocator = allocator;
        this.size = size;
    }

    @Override
    public boolean hasNext() {
        while (!current.hasNext()) {
            closeWhatWasRead();
            if (!outputs.isEmpty()) {
                beingRead = outputs.removeFirst();
                current = listener.output(beingRead);
            } else if (!inputs.isEmpty()) {
                advance(inputs.getFirst());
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
            current = replay.rest();
            return;
        }
        HostBatch batch = source.next(size.forBatch(batchesRead++));
        if (batch == null) {
            sourceEnded = true;
        } else {
            inputs.add(new Input(batch));
        }
    }

    private void advance(Input input) {
        if (input.failure == null) {
            compute(input);
            return;
        }
        beingRead = inputs.removeFirst().batch;
        int rows = beingRead.rows();
        if (input.failure instanceof DoesNotFitException
                && rows > 1
                && input.rowsGiven == 0
                && replaysInARow < MOST_REPLAYS_IN_A_ROW) {
            inputs.addFirst(new Input(beingRead.slice(rows / 2, rows - rows / 2, allocator)));
            inputs.addFirst(new Input(beingRead.slice(0, rows / 2, allocator)));
        } else {
            replaysInARow++;
            current = replay.batch(beingRead, input.rowsGiven, input.failure);
        }
    }

    private void compute(Input input) {
        // With every core busy, a second thread pays only if it has a long read-back to wait for.
        boolean readsAhead = runner.outputWasLarge() && inputs.size() == 1 && !sourceEnded && replaysInARow == 0;
        if (readsAhead ? runWhileReading(input) : run(input)) {
            inputs.removeFirst().batch.close();
            replaysInARow = 0;
            listener.batchComputed();
        }
    }

    /** The task's own thread reads, as Spark's readers expect, and another waits for the device. */
    private boolean runWhileReading(Input input) {
        CompletableFuture<Boolean> done = CompletableFuture.supplyAsync(() -> run(input), WAITERS);
        try {
            if (source.hasRows()) {
                readSource();
            }
        } finally {
            done.exceptionally(thrownBelow -> false).join();
        }
        return Futures.join(done);
    }

    /** Returns whether the device has given all of the batch's output. */
    private boolean run(Input input) {
        try {
            return runner.run(input.batch, input.rowsGiven, 2 * size.bytes(), output -> {
                outputs.add(output);
                input.rowsGiven += output.rows();
            });
        } catch (FlaggedException | DoesNotFitException | NoDeviceException | WgpuException failure) {
            input.failure = failure;
            return false;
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
        outputs.forEach(HostBatch::close);
        outputs.clear();
        inputs.forEach(input -> input.batch.close());
        inputs.clear();
        runner.close();
    }
}
