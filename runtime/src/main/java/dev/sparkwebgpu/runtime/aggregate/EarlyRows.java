package dev.sparkwebgpu.runtime.aggregate;

import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.spill.BatchQueue;
import dev.sparkwebgpu.bridge.spill.BatchStore;
import dev.sparkwebgpu.bridge.spill.SpillSpace;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.op.cells.SliceEndException;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.task.Operator;
import dev.sparkwebgpu.runtime.task.Output;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.arrow.vector.IntVector;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Gives a group's rows the order that Spark's {@code ObjectHashAggregate} does, which shows in {@code collect_list} and
 * {@code first}. Once that has met some number of keys, it puts the groups so far aside, and adds them after all later rows.
 * So this ends a slice at the same row, and holds back the states up to there.
 */
final class EarlyRows implements AutoCloseable {
    private final int mostKeys;
    private final List<DataType> keyTypes;
    private final Set<UnsafeRow> keys = new HashSet<>();
    private final BatchQueue held;

    // The early batches that the device has made, and that have not yet been held back.
    private int coming;
    private boolean heldAny;

    /** With a {@code mostKeys} of 0, no row is early. */
    EarlyRows(int mostKeys, List<DataType> keyTypes, List<ColumnType> stateTypes, SpillSpace spills) {
        this.mostKeys = mostKeys;
        this.keyTypes = keyTypes;
        held = new BatchQueue(
                new BatchStore.Room(spills, HostMemory.heapBytes() / 2), stateTypes, HostMemory.allocator());
    }

    /** Notes the states of a slice, whose groups come in the order of their first rows. Throws {@link SliceEndException} if the
     * slice has both early rows and others.
     *
     * @param admission may refuse the slice, by throwing
     */
    void check(HostBatch states, long rows, Runnable admission) {
        if (keys.size() == mostKeys) {
            admission.run();
            return;
        }

        BatchRows groups = new BatchRows(states, keyTypes);
        IntVector firstRows = (IntVector) states.vectors().get(states.vectors().size() - 1);
        List<UnsafeRow> met = new ArrayList<>();
        for (int group = 0; group < states.rows(); group++) {
            UnsafeRow key = groups.at(group);
            if (!keys.contains(key)) {
                met.add(key.copy());
                if (keys.size() + met.size() == mostKeys && firstRows.get(group) + 1 < rows) {
                    throw new SliceEndException(firstRows.get(group) + 1);
                }
            }
        }
        admission.run();
        keys.addAll(met);
        coming++;
    }

    /** The input's next output that is not early, and after its end the early states. */
    @Nullable
    Output next(Operator input) {
        Output output = input.next();
        for (; coming > 0 && output instanceof Output.Columns states; output = input.next()) {
            held.add(PackedBatch.of(states.batch()));
            heldAny = true;
            coming--;
        }
        HostBatch early = output == null ? poll() : null;
        return early == null ? output : new Output.Columns(early);
    }

    boolean haveEnded() {
        return mostKeys > 0 && keys.size() == mostKeys;
    }

    boolean heldAny() {
        return heldAny;
    }

    /** Takes out the next early states, in a batch that is valid until the next call. */
    @Nullable
    HostBatch poll() {
        return held.poll();
    }

    @Override
    public void close() {

        held.close();
    }
}
