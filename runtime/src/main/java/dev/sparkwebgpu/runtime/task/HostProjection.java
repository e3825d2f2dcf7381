package dev.sparkwebgpu.runtime.task;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.HostFunction;
import dev.sparkwebgpu.bridge.SelectedRows;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.device.Timings;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.column.WideRow;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateUnsafeProjection;
import org.jspecify.annotations.Nullable;

/** Evaluates a {@link HostExpression} for one task. */
final class HostProjection implements HostFunction {
    private static final int REMEMBERED = 1024;

    // The expressions whose last selection in this process had rows. A task has too few batches to learn that by
    // itself.
    private static final Set<UUID> DOUBTED =
            Collections.synchronizedSet(Collections.newSetFromMap(new LinkedHashMap<>() {
                @Override
                protected boolean removeEldestEntry(Map.Entry<UUID, Boolean> eldest) {
                    return size() > REMEMBERED;
                }
            }));

    private final HostExpression expression;
    private final Timings timings;
    private final CpuWork cpuWork;
    private final long widestRowBytes = HostMemory.widestRowBytes();
    private @Nullable UnsafeProjection projection;

    HostProjection(HostExpression expression, Timings timings, CpuWork cpuWork) {
        this.expression = expression;
        this.timings = timings;
        this.cpuWork = cpuWork;
    }

    @Override
    public DeviceProgram selector() {
        return SelectProgram.of(expression.selector());
    }

    @Override
    public int keyWidth() {
        return expression.selector().outputs().size() - expression.inputTypes().size();
    }

    @Override
    public ColumnType type() {
        return SparkTypes.inputCarrier(expression.type());
    }

    @Override
    public boolean isExpected() {
        return !expression.hasKernel() || DOUBTED.contains(expression.id());
    }

    @Override
    public @Nullable HostBatch evaluate(SelectedRows rows, long mostBytes) {
        try (Timings.Section ignored = timings.start(Timings.Phase.HOST_EXPRESSION);
                Gatherer gatherer = Gatherer.ofRows(List.of(expression.type()), new Values(rows))) {
            // The keys take room too, however small the values are.
            HostBatch values = gatherer.nextLargeOnHost(
                    new BatchSize((int) Math.max(1, mostBytes / Integer.BYTES / keyWidth()), mostBytes));
            try {
                if (gatherer.takeWideRow() != null) {
                    throw WideRow.refusal();
                }
                if (gatherer.hasRows()) {
                    throw new DeviceFailure(new DoesNotFitException(
                            "The values that the CPU computed for a batch do not fit its buffer"));
                }
                gatherer.throwDeferred();
            } catch (RuntimeException failure) {
                Optional.ofNullable(values).ifPresent(HostBatch::close);
                throw failure;
            }
            if (values == null) {
                DOUBTED.remove(expression.id());
            } else {
                DOUBTED.add(expression.id());
                cpuWork.countHostRows(values.rows(), expression.cause());
            }
            return values;
        }
    }

    private final class Values implements Iterator<InternalRow> {
        private final SelectedRows rows;
        private final TaskContext task = TaskContext.get();
        private @Nullable HostBatch batch;
        private @Nullable BatchRows inputs;
        private boolean isAtRow;

        Values(SelectedRows rows) {
            this.rows = rows;
        }

        @Override
        public boolean hasNext() {
            isAtRow = isAtRow || rows.advance();
            return isAtRow;
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public InternalRow next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            isAtRow = false;
            task.killTaskIfInterrupted();
            if (inputs == null || rows.batch() != batch) {
                batch = rows.batch();
                inputs = new BatchRows(batch, expression.inputTypes());
            }
            InternalRow row = inputs.at(rows.row());
            try {
                UnsafeRow value = projection().apply(row);
                if (value.getSizeInBytes() > widestRowBytes) {
                    // The projection's buffer has twice that size, and the replay that follows needs the room.
                    projection = null;
                }
                if (expression.untilTrue() && !value.isNullAt(0) && value.getBoolean(0)) {
                    rows.skipOtherMatches();
                }
                return value;
            } catch (Exception | LinkageError | AssertionError | StackOverflowError failure) {
                // The replay raises this error after the rows before it, unless another row fails first.
                task.killTaskIfInterrupted();
                throw new DeviceFailure(new FlaggedException(Flag.ERROR.bit()));
            }
        }
    }

    private UnsafeProjection projection() {
        if (projection == null) {
            // No subexpression is shared, since that would evaluate it ahead of its guard.
            projection = GenerateUnsafeProjection.generate(
                    Scala.seq(List.of(Chains.rebuilt(expression.bound().get()))), false);
        }
        return projection;
    }
}
