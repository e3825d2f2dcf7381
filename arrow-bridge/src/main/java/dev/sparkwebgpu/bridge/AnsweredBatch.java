package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.DeviceBufferCache;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.expr.HostAnswer;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A batch, followed by the columns of {@link HostAnswer}s for it. Finding the rows to answer takes several runs, so the batch's own columns stay on the device between them, if there is room.
 */
final class AnsweredBatch implements Batch {
    private static final ColumnLayout ABSENT = new ColumnLayout(0, 0, 0, 0, 0);

    private record Answers(ByteBuffer keys, HostBatch values) {
        long keyBytes() {
            return Sizes.roundUp(keys.remaining(), Upload.ALIGNMENT);
        }

        long bytes() {
            return keyBytes() + values.load().bytes();
        }
    }

    private final Batch batch;
    private final List<ColumnType> answerTypes;
    private final DeviceBufferCache cache;
    private final BitSet answered = new BitSet();
    private final Map<Integer, Answers> answers = new HashMap<>();

    /** Closing this does not close {@code batch}. */
    AnsweredBatch(Batch batch, List<ColumnType> answerTypes, DeviceBufferCache cache) {
        this.batch = batch;
        this.answerTypes = answerTypes;
        this.cache = cache;
    }

    boolean isAnswered(int function) {
        return answered.get(function);
    }

    /** Takes ownership of the values, which are null if the function has no rows. */
    void add(int function, ByteBuffer keys, @Nullable HostBatch values) {
        answered.set(function);
        if (values != null) {
            answers.put(function, new Answers(keys, values));
        }
    }

    long answerBytes() {
        return answers.values().stream().mapToLong(Answers::bytes).sum();
    }

    @Override
    public int rows() {
        return batch.rows();
    }

    @Override
    public Load load() {
        if (answerTypes.isEmpty()) {
            return batch.load();
        }
        return new WithAnswers(cache.describe(this).orElse(null) instanceof CachedLoad cached ? cached : batch.load());
    }

    private final class WithAnswers implements Load {
        private final Load own;
        private final long ownBytes;
        private final long answerBytes = answerBytes();
        private List<ColumnLayout> ownColumns = List.of();

        WithAnswers(Load own) {
            this.own = own;
            ownBytes = Sizes.roundUp(own.bytes(), Upload.ALIGNMENT);
        }

        @Override
        public long bytes() {
            return ownBytes + answerBytes;
        }

        @Override
        public long rowBytes() {
            return own.rowBytes() + answerBytes;
        }

        @Override
        public long uploadedBytes() {
            return own.uploadedBytes() + answerBytes;
        }

        @Override
        public List<Long> workspace() {
            return own.workspace();
        }

        @Override
        public DeviceBatch write(DeviceProgram.Execution execution, GpuBuffer target) {
            ownColumns = own.write(execution, target.slice(0, ownBytes)).columns();
            List<ColumnLayout> columns = new ArrayList<>(ownColumns);
            long offset = ownBytes;
            for (int function = 0; function < answerTypes.size(); function++) {
                Answers given = answers.get(function);
                if (given == null) {
                    columns.addAll(
                            Collections.nCopies(1 + answerTypes.get(function).flatCount(), ABSENT));
                    continue;
                }
                execution
                        .commands()
                        .write(
                                target.slice(offset, given.keyBytes()),
                                given.keys().duplicate());
                columns.add(new ColumnLayout(given.keys().remaining() / Integer.BYTES, 0, offset, 0, 0));
                long start = offset + given.keyBytes();
                Load values = given.values().load();
                values.write(execution, target.slice(start, values.bytes()))
                        .columns()
                        .forEach(column -> columns.add(column.movedBy(start)));
                offset = start + values.bytes();
            }
            return new DeviceBatch(target, rows(), columns);
        }

        @Override
        public void keepForAnotherRun(Commands commands, GpuBuffer target) {
            commands.submit();
            cache.keep(
                    AnsweredBatch.this,
                    new CachedLoad(cache, AnsweredBatch.this, rows(), ownColumns, ownBytes, own.rowBytes()),
                    target.slice(0, ownBytes));
        }
    }

    @Override
    public void close() {
        if (!answerTypes.isEmpty()) {
            cache.drop(this);
        }
        answers.values().forEach(given -> given.values().close());
        answers.clear();
    }
}
