package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.expr.HostAnswer;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Has the host answer the rows that a stage's kernels doubt, batch by batch. Only the task's own thread may call it. */
public final class HostEvaluator implements AutoCloseable {
    private final List<HostFunction> functions;
    private final GpuDevice device;
    private final Function<DeviceProgram, DeviceRunner> runners;
    private final long mostBytes;
    private final Map<Integer, DeviceRunner> selectors = new HashMap<>();
    // The size of the answers for a row of the last batch, or NaN before the first.
    private double bytesPerRow = Double.NaN;

    /**
     * @param functions in an order in which each reads only those before it
     * @param runners makes a runner, which the evaluator closes
     * @param mostBytes the bound on the answers for one batch
     */
    public HostEvaluator(
            List<HostFunction> functions,
            GpuDevice device,
            Function<DeviceProgram, DeviceRunner> runners,
            long mostBytes) {
        this.functions = functions;
        this.device = device;
        this.runners = runners;
        this.mostBytes = mostBytes;
    }

    /** Returns a view of a batch to which answers can be added. The caller closes both. */
    AnsweredBatch view(Batch batch) {
        return new AnsweredBatch(
                batch, functions.stream().map(HostFunction::type).toList(), device.bufferCache());
    }

    /** Narrows the bounds of the next batch so that its answers are likely to fit. A small first batch measures them. */
    BatchSize bound(BatchSize size) {
        if (Double.isNaN(bytesPerRow)) {
            return functions.stream().anyMatch(HostFunction::isExpected) ? size.forBatch(0) : size;
        }
        return new BatchSize(
                (int) Math.max(1, Math.min(size.rows(), mostBytes / (2 * bytesPerRow))),
                size.bytes(),
                size.deviceBytes());
    }

    /** Answers the functions that are expected to have rows, or throws {@link DeviceFailure}. */
    void answerExpected(AnsweredBatch batch) {
        answer(batch, functions.size(), number -> functions.get(number).isExpected());
    }

    /** Answers the requests with which a run failed. Throws the failure if there are none left to answer. */
    void answerRequests(AnsweredBatch batch, DeviceFailure failure) {
        answerRequests(batch, failure, functions.size());
    }

    private void answerRequests(AnsweredBatch batch, DeviceFailure failure, int end) {
        if (!answer(batch, end, number -> (failure.requests() & HostAnswer.requestOf(number)) != 0)) {
            throw failure;
        }
    }

    /** Answers the wanted functions before {@code end}, and returns whether any lacked answers. */
    private boolean answer(AnsweredBatch batch, int end, IntPredicate isWanted) {
        boolean answered = false;
        for (int number = 0; number < end; number++) {
            if (!batch.isAnswered(number) && isWanted.test(number)) {
                evaluate(batch, number);
                answered = true;
            }
        }
        return answered;
    }

    private void evaluate(AnsweredBatch batch, int number) {
        HostFunction function = functions.get(number);
        try (Selection selection = new Selection(batch, number);
                SelectedRows rows = new SelectedRows(selection::next, function.keyWidth())) {
            HostBatch values = function.evaluate(rows, mostBytes - batch.answerBytes());
            batch.add(number, rows.keys(), values);
            bytesPerRow = (double) batch.answerBytes() / batch.rows();
        }
    }

    /** The output of a selector, a little at a time, because a fan-out can make it far larger than the batch. */
    private final class Selection implements AutoCloseable {
        private final AnsweredBatch batch;
        private final int number;
        private final DeviceRunner runner;
        private final Deque<HostBatch> outputs = new ArrayDeque<>();
        private long position;
        private boolean ended;

        Selection(AnsweredBatch batch, int number) {
            this.batch = batch;
            this.number = number;
            runner = selectors.computeIfAbsent(
                    number, key -> runners.apply(functions.get(key).selector()).keepingItsInput());
        }

        @Nullable
        HostBatch next() {
            while (outputs.isEmpty() && !ended) {
                try {
                    ended = runner.run(batch, position, mostBytes, (execution, output, end, isLast) -> {
                        outputs.add(runner.download(execution, output));
                        position = end;
                    });
                } catch (DeviceFailure failure) {
                    answerRequests(batch, failure, number);
                }
            }
            return outputs.poll();
        }

        @Override
        public void close() {
            outputs.forEach(HostBatch::close);
        }
    }

    @Override
    public void close() {
        selectors.values().forEach(DeviceRunner::close);
    }
}
