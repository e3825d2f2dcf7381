package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.spill.BatchStore;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import dev.sparkwebgpu.kernels.device.Timings;
import dev.sparkwebgpu.kernels.expr.Input;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.kernels.op.sort.SortPlan;
import dev.sparkwebgpu.kernels.op.sort.SortProgram;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.sort.SortedRuns;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext$;
import org.apache.spark.TaskContextImpl;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Option;

/** A merge of runs that have spilled loses no row and no order of ties, wherever the device fails. */
class SortedRunsTest {
    private static final List<DataType> TYPES = List.of(DataTypes.IntegerType, DataTypes.IntegerType);
    private static final List<ColumnType> CARRIERS = SparkTypes.carriers(TYPES);
    private static final Comparator<InternalRow> BY_KEY = Comparator.comparingInt(row -> row.getInt(0));

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {0, 2, 6, Integer.MAX_VALUE})
    void theDeviceFailsAfterSomeMerges(int merges) {
        Random random = new Random(3);
        List<InternalRow> rows = IntStream.range(0, 6000)
                .<InternalRow>mapToObj(row -> new GenericInternalRow(new Object[] {random.nextInt(40), row}))
                .toList();
        List<Integer> given = new ArrayList<>();
        FolderSpills spills = new FolderSpills(folder);
        boolean failed = false;
        DeviceRunner sorter =
                new DeviceRunner(Session.device(), failingAfter(merges), HostMemory.allocator(), new Timings());
        TaskContextImpl task = TaskContext$.MODULE$.empty();
        TaskContext$.MODULE$.setTaskContext(task);
        try (SortedRuns runs = new SortedRuns(
                new SortedRuns.Format(CARRIERS, TYPES, BY_KEY, Long.MAX_VALUE),
                sorter,
                new BatchStore.Room(spills, 10_000),
                32 << 10)) {
            for (int first = 0; first < rows.size(); first += 150) {
                try (Gatherer run = Gatherer.ofRows(
                                TYPES,
                                rows.subList(first, first + 150).stream()
                                        .sorted(BY_KEY)
                                        .iterator());
                        HostBatch batch = run.nextOnHost(new BatchSize(150, 1 << 20))) {
                    runs.add(batch);
                }
            }
            try {
                for (HostBatch merged = runs.takeMerged(); merged != null; merged = runs.takeMerged()) {
                    new BatchRows(merged, TYPES).forEachRemaining(row -> given.add(row.getInt(1)));
                    merged.close();
                }
            } catch (DeviceFailure failure) {
                failed = true;
                List<InternalRow> rest = new ArrayList<>();
                runs.unmerged().forEachRemaining(row -> rest.add(row.copy()));
                rest.stream().sorted(BY_KEY).forEach(row -> given.add(row.getInt(1)));
            }
        } finally {
            task.markTaskCompleted(Option.empty());
            TaskContext$.MODULE$.unset();
        }
        assertEquals(merges < Integer.MAX_VALUE, failed);
        assertEquals(rows.stream().sorted(BY_KEY).map(row -> row.getInt(1)).toList(), given);
        assertTrue(spills.spilledBytes() > 0);
        assertEquals(0, folder.toFile().list().length);
        Session.assertNothingIsHeld();
    }

    private static DeviceProgram failingAfter(int runs) {
        SortProgram sort = new SortProgram(new SortPlan(
                new SelectPlan(CARRIERS, List.of(), Output.allOf(Input.columns(CARRIERS, 0, Position.ROW))),
                List.of(new SortPlan.Key(0, false, true)),
                SortPlan.NO_LIMIT));
        AtomicInteger left = new AtomicInteger(runs);
        return (DeviceProgram) Proxy.newProxyInstance(
                DeviceProgram.class.getClassLoader(),
                new Class<?>[] {DeviceProgram.class},
                (proxy, method, arguments) -> {
                    if (method.getName().equals("run") && left.getAndDecrement() == 0) {
                        throw new NoDeviceException("the device was lost");
                    }
                    return method.invoke(sort, arguments);
                });
    }
}
