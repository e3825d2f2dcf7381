package dev.sparkwebgpu.bridge.join;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.PackedRows;
import dev.sparkwebgpu.bridge.ResidentBatch;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.device.DeviceBufferCache;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.join.IndexPlan;
import dev.sparkwebgpu.kernels.op.join.IndexProgram;
import io.netty.util.internal.PlatformDependent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;

/**
 * The build side of a join, with its index. The table lives on the heap, and any number of tasks may search it. Its
 * columns stay cached on a device while a task uses them and the budget has room, and are uploaded again after an
 * eviction.
 */
public final class JoinTable {
    private record Key(JoinTable table, int column) {}

    private final List<ColumnType> types;
    private final List<PackedBatch> rows;
    private final Supplier<Batch> index;
    private final long indexBytes;
    private final Map<DeviceBufferCache, Integer> users = new HashMap<>();

    private JoinTable(List<ColumnType> types, List<PackedBatch> rows, Supplier<Batch> index, long indexBytes) {
        this.indexBytes = indexBytes;
        this.types = types;
        this.rows = rows;
        this.index = index;
    }

    /** An upper bound on the device bytes that these rows add to a table. */
    public static long deviceBytes(PackedBatch rows) {
        return rows.unpackedBytes() + (long) rows.rows() * IndexProgram.BYTES_PER_ROW;
    }

    /** Indexes some rows for many tasks, or throws {@link DeviceFailure}. A copy of the index stays on the heap. */
    public static JoinTable shared(
            List<ColumnType> types,
            List<PackedBatch> rows,
            IndexPlan plan,
            Function<DeviceProgram, DeviceRunner> runnerOf,
            BufferAllocator allocator) {
        if (rows.isEmpty()) {
            return ofNoRows(types, false, allocator);
        }
        try (HostBatch index = indexOf(rows, plan, runnerOf, allocator)) {
            return withCopyOf(index, types, rows, allocator);
        }
    }

    /**
     * Indexes some rows for one task, which must {@link #release} the table. The index is never downloaded, and is
     * rebuilt after an eviction.
     */
    public static JoinTable retained(
            List<ColumnType> types,
            List<PackedBatch> rows,
            IndexPlan plan,
            Function<DeviceProgram, DeviceRunner> runnerOf,
            BufferAllocator allocator,
            DeviceBufferCache cache) {
        JoinTable table = rows.isEmpty()
                ? ofNoRows(types, false, allocator)
                : indexedOnDevice(types, List.copyOf(rows), plan, runnerOf, allocator);
        table.retain(cache);
        return table;
    }

    private static JoinTable indexedOnDevice(
            List<ColumnType> types,
            List<PackedBatch> rows,
            IndexPlan plan,
            Function<DeviceProgram, DeviceRunner> runnerOf,
            BufferAllocator allocator) {
        JoinTable table = new JoinTable(types, rows, () -> indexOf(rows, plan, runnerOf, allocator), 0);
        try (DeviceRunner runner = runnerOf.apply(new IndexProgram(plan));
                PackedRows keys = keysOf(rows, plan, allocator)) {
            runner.runToResident(keys, new Key(table, types.size()));
        }
        return table;
    }

    private static PackedRows keysOf(List<PackedBatch> rows, IndexPlan plan, BufferAllocator allocator) {
        return new PackedRows(plan.types(), PackedBatch.select(rows, plan.columns()), allocator);
    }

    private static HostBatch indexOf(
            List<PackedBatch> rows,
            IndexPlan plan,
            Function<DeviceProgram, DeviceRunner> runnerOf,
            BufferAllocator allocator) {
        try (DeviceRunner runner = runnerOf.apply(new IndexProgram(plan));
                PackedRows keys = keysOf(rows, plan, allocator)) {
            return runner.runWhole(keys).get(0);
        }
    }

    private static JoinTable withCopyOf(
            HostBatch index, List<ColumnType> types, List<PackedBatch> rows, BufferAllocator allocator) {
        PackedBatch packed = PackedBatch.of(index);
        return new JoinTable(
                types,
                List.copyOf(rows),
                () -> new PackedRows(List.of(Primitive.INT), List.of(packed), allocator),
                packed.unpackedBytes());
    }

    /** See {@link IndexProgram#ofNoRows}. */
    public static JoinTable ofNoRows(List<ColumnType> types, boolean hasNullKey, BufferAllocator allocator) {
        int[] words = IndexProgram.ofNoRows(hasNullKey);
        try (BatchBuilder builder = new BatchBuilder(List.of(Primitive.INT), allocator)) {
            for (int word : words) {
                PlatformDependent.putInt(builder.column(0).addValues(1), word);
            }
            try (HostBatch index = builder.build(words.length)) {
                return withCopyOf(index, types, List.of(), allocator);
            }
        }
    }

    public List<PackedBatch> rows() {
        return rows;
    }

    /** The table's size on the device. Includes the index only for a {@link #shared} table. */
    public long deviceBytes() {
        return indexBytes + rows.stream().mapToLong(PackedBatch::unpackedBytes).sum();
    }

    /** The table's columns, followed by its index. */
    Stream<ResidentBatch.Column> columns(BufferAllocator allocator) {
        return IntStream.rangeClosed(0, types.size())
                .mapToObj(column -> new ResidentBatch.Column(
                        new Key(this, column),
                        () -> column < types.size()
                                ? new PackedRows(
                                        List.of(types.get(column)),
                                        PackedBatch.select(rows, List.of(column)),
                                        allocator)
                                : index.get()));
    }

    public synchronized void retain(DeviceBufferCache cache) {
        users.merge(cache, 1, Integer::sum);
    }

    public synchronized void release(DeviceBufferCache cache) {
        if (users.merge(cache, -1, Integer::sum) == 0) {
            users.remove(cache);
            IntStream.rangeClosed(0, types.size()).forEach(column -> cache.drop(new Key(this, column)));
        }
    }
}
