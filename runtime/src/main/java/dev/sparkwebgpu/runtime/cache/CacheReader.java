package dev.sparkwebgpu.runtime.cache;

import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.TaskEnd;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.storage.RDDBlockId;
import org.jspecify.annotations.Nullable;

/**
 * Unpacks selected columns of one partition's cached batches. A result is valid until the next call, or until the task
 * ends.
 */
final class CacheReader {
    /** @param ordinals the positions of the selected columns among all cached columns */
    record Selection(int rddId, List<Integer> ordinals, List<DataType> types) implements Serializable {}

    private final Selection selection;
    private final RDDBlockId block;
    private final BatchBuilder builder;
    private @Nullable HostBatch last;
    private @Nullable CacheReader another;

    CacheReader(Selection selection, int partition) {
        this.selection = selection;
        block = new RDDBlockId(selection.rddId(), partition);
        builder = new BatchBuilder(SparkTypes.inputCarriers(selection.types()), HostMemory.allocator());
        TaskEnd.register(() -> {
            closeLast();
            builder.close();
        });
    }

    Selection selection() {
        return selection;
    }

    RDDBlockId block() {
        return block;
    }

    /** A second reader of the same columns. Every call returns the same instance. */
    CacheReader another() {
        another = another == null ? new CacheReader(selection, block.splitIndex()) : another;
        return another;
    }

    HostBatch unpack(StoredBatch stored) {
        closeLast();
        builder.start();
        for (int column = 0; column < selection.ordinals().size(); column++) {
            stored.appendTo(selection.ordinals().get(column), builder.column(column));
        }
        last = builder.build(stored.rows());
        return last;
    }

    Iterator<InternalRow> rows(StoredBatch stored) {
        return new BatchRows(unpack(stored), selection.types());
    }

    private void closeLast() {
        if (last != null) {
            last.close();
            last = null;
        }
    }
}
