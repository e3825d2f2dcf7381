package dev.sparkwebgpu.runtime.sort;

import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.BatchPartitioner;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.PackedRows;
import dev.sparkwebgpu.bridge.RowWidths;
import dev.sparkwebgpu.bridge.spill.BatchStore;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.column.PackedInput;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * The sorted runs of one partition, on the heap or in files, and their stable merge.
 *
 * <p>A run is cut into chunks. The host compares only the last row of each chunk to find a bound, takes the rows before
 * that bound from every run, and has the device sort them. If there are too many runs, groups of them are merged first.
 *
 * <p>No rows are lost when a method throws {@link DeviceFailure}: {@link #unmerged} returns every row that was added
 * and not yet returned.
 */
public final class SortedRuns implements AutoCloseable {
    private static final int MOST_RUNS = 32;
    private static final int UNPACKED_BATCHES = 4;

    /**
     * Describes the rows of a run.
     *
     * @param rowTypes Spark's types of the leading columns, which are the columns that the ordering reads
     * @param limit how many of the first rows are wanted
     */
    public record Format(
            List<ColumnType> types, List<DataType> rowTypes, Comparator<InternalRow> ordering, long limit) {
        /** The bytes that the rows take on the device, including the space needed to sort them. */
        long deviceBytes(PackedBatch rows) {
            return rows.unpackedBytes() + (long) rows.rows() * (3 + 2L * types.size());
        }
    }

    private final Format format;
    private final DeviceRunner sorter;
    private final BatchStore.Room room;
    private final long mostBytes;
    private final BatchBuilder builder;
    // Kept in input order, which breaks ties.
    private final List<SortedRun> runs = new ArrayList<>();
    private int nextGroup;
    // The first runs stay unpacked, in the order of their rows, while none overlaps another. Those need no merge.
    private final List<HostBatch> inOrder = new ArrayList<>();
    private long bytesInOrder;

    /** Takes ownership of {@code sorter}, which must be able to sort {@code mostBytes} of rows as one batch. */
    public SortedRuns(Format format, DeviceRunner sorter, BatchStore.Room room, long mostBytes) {
        this.format = format;
        this.sorter = sorter;
        this.room = room;
        this.mostBytes = mostBytes;
        builder = new BatchBuilder(format.types(), HostMemory.allocator());
    }

    /**
     * Throws {@link FlaggedException} if a row is so wide that the heap could not hold one such row for each run of a
     * merge.
     */
    public static void admit(HostBatch sorted) {
        if (RowWidths.anyExceeds(sorted, Math.max(HostMemory.heapBytes() / MOST_RUNS, Flag.LONGEST_TEXT_BYTES))) {
            throw new FlaggedException(Flag.TOO_LONG.bit());
        }
    }

    public void add(HostBatch sorted) {
        OptionalInt place = runs.isEmpty() ? placeInOrder(sorted) : OptionalInt.empty();
        if (place.isPresent()) {
            inOrder.add(place.getAsInt(), sorted.slice(0, sorted.rows(), HostMemory.allocator()));
            bytesInOrder += sorted.bytes();
        } else {
            storeThoseInOrder();
            store(sorted);
        }
    }

    /** Spark gives a task its files by size, so those of a log seldom overlap in time, but come in any order. */
    private OptionalInt placeInOrder(HostBatch next) {
        int place = BatchPartitioner.firstWhere(0, inOrder.size(), run -> compareEnds(inOrder.get(run), next) > 0);
        // A later run goes before an earlier one only if none of their rows tie.
        boolean fits = place == inOrder.size() || compareEnds(next, inOrder.get(place)) < 0;
        return inOrder.isEmpty() || (fits && bytesInOrder + next.bytes() <= UNPACKED_BATCHES * mostBytes)
                ? OptionalInt.of(place)
                : OptionalInt.empty();
    }

    /** Compares the last row of one run with the first of another. */
    private int compareEnds(HostBatch before, HostBatch after) {
        return format.ordering()
                .compare(
                        new BatchRows(before, format.rowTypes()).at(before.rows() - 1),
                        new BatchRows(after, format.rowTypes()).at(0));
    }

    private void storeThoseInOrder() {
        while (!inOrder.isEmpty()) {
            try (HostBatch run = inOrder.remove(0)) {
                store(run);
            }
        }
    }

    private void store(HostBatch sorted) {
        SortedRun run = new SortedRun(format, room);
        runs.add(run);
        run.add(sorted, chunkBytes());
        run.seal();
    }

    private long chunkBytes() {
        return mostBytes / 2 / MOST_RUNS;
    }

    /** Takes out the next rows, in a batch that the caller closes. Returns null at the end. */
    public @Nullable HostBatch takeMerged() {
        if (!inOrder.isEmpty()) {
            return inOrder.remove(0);
        }
        while (runs.size() > MOST_RUNS) {
            mergeGroup();
        }
        return takeFrom(runs);
    }

    private void mergeGroup() {
        nextGroup = nextGroup + 1 < runs.size() ? nextGroup : 0;
        int size = Math.min(Math.min(MOST_RUNS, runs.size() - MOST_RUNS + 1), runs.size() - nextGroup);
        SortedRun merged = new SortedRun(format, room);
        runs.add(nextGroup++, merged);
        List<SortedRun> group = runs.subList(nextGroup, nextGroup + size);
        while (merged.rows() < format.limit()) {
            try (HostBatch batch = takeFrom(group)) {
                if (batch == null) {
                    break;
                }
                merged.add(batch, chunkBytes());
            }
        }
        merged.seal();
        group.forEach(SortedRun::close);
        group.clear();
    }

    private @Nullable HostBatch takeFrom(List<SortedRun> group) {
        TaskContext.get().killTaskIfInterrupted();
        takeUpToABound(group);
        List<SortedRun> taken =
                group.stream().filter(run -> !run.taken().isEmpty()).toList();
        if (taken.isEmpty()) {
            return null;
        }
        List<PackedBatch> pieces =
                taken.stream().flatMap(run -> run.taken().stream()).toList();
        HostBatch merged = taken.size() == 1 ? PackedBatch.unpack(pieces, builder) : sorted(pieces);
        taken.forEach(run -> run.taken().clear());
        return merged;
    }

    private void takeUpToABound(List<SortedRun> group) {
        Comparator<Integer> byLastRow =
                Comparator.comparing(run -> group.get(run).lastOfChunk(), format.ordering());
        Queue<Integer> open = new PriorityQueue<>(byLastRow.thenComparing(Comparator.naturalOrder()));
        IntStream.range(0, group.size())
                .filter(run -> group.get(run).hasChunk())
                .forEach(open::add);
        long bytes = 0;
        while (!open.isEmpty()) {
            int first = open.remove();
            InternalRow bound = group.get(first).lastOfChunk();
            bytes += group.get(first).takeChunk();
            if (bytes >= mostBytes / 2) {
                // For stability, a row that ties with the bound is taken only if it belongs to an earlier run.
                open.forEach(run -> group.get(run)
                        .takeUntil(row -> format.ordering().compare(row, bound) >= (run < first ? 1 : 0)));
                return;
            }
            if (group.get(first).hasChunk()) {
                open.add(first);
            }
        }
    }

    private HostBatch sorted(List<PackedBatch> pieces) {
        try (PackedRows rows = new PackedRows(format.types(), pieces, HostMemory.allocator())) {
            List<HostBatch> sorted = sorter.runWhole(rows);
            if (sorted.size() > 1) {
                sorted.forEach(HostBatch::close);
                throw new DeviceFailure(
                        new DoesNotFitException("A sort's rows are too wide to merge within the budget"));
            }
            return sorted.get(0);
        }
    }

    /** Returns all remaining rows, unsorted, without using the device. Rows that tie are in their input order. */
    public Iterator<InternalRow> unmerged() {
        storeThoseInOrder();
        int columns = format.rowTypes().size();
        return PackedInput.rowsOf(
                format.rowTypes(),
                Scala.mapped(
                        Scala.concat(Scala.mapped(runs.iterator(), SortedRun::rest)),
                        batch -> new PackedBatch(batch.rows(), batch.columns().subList(0, columns))));
    }

    @Override
    public void close() {
        inOrder.forEach(HostBatch::close);
        inOrder.clear();
        runs.forEach(SortedRun::close);
        builder.close();
        sorter.close();
    }
}
