package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.spill.BatchStore;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.window.HeldPartition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext$;
import org.apache.spark.TaskContextImpl;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.Option;

/** A window's partition that is larger than its share of the heap. */
class HeldPartitionTest {
    private static final List<DataType> TYPES = List.of(DataTypes.IntegerType);

    @TempDir
    Path folder;

    /** A walk back, a walk forward and a replay each read it. */
    @Test
    void spilledRowsCanBeReadAgain() {
        List<Integer> values = IntStream.range(0, 5000).boxed().toList();
        FolderSpills spills = new FolderSpills(folder);
        BatchSize size = new BatchSize(values.size(), 1 << 20);
        TaskContextImpl task = TaskContext$.MODULE$.empty();
        TaskContext$.MODULE$.setTaskContext(task);
        try (HeldPartition held = new HeldPartition(TYPES, new BatchStore.Room(spills, 6000), size);
                Gatherer input = Gatherer.ofRows(
                        TYPES,
                        values.stream()
                                .<InternalRow>map(value -> new GenericInternalRow(new Object[] {value}))
                                .iterator());
                HostBatch batch = input.nextOnHost(size)) {
            held.add(batch, 7, batch.rows());
            for (int pass = 0; pass < 2; pass++) {
                List<Integer> read = new ArrayList<>();
                held.rows().forEachRemaining(row -> read.add(row.getInt(0)));
                assertEquals(values.subList(7, values.size()), read);
            }
        } finally {
            task.markTaskCompleted(Option.empty());
            TaskContext$.MODULE$.unset();
        }
        assertTrue(spills.spilledBytes() > 0);
        assertEquals(0, folder.toFile().list().length);
        Session.assertNothingIsHeld();
    }
}
