package dev.sparkwebgpu.runtime.join;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.join.JoinTable;
import dev.sparkwebgpu.bridge.join.ProbeBatch;
import dev.sparkwebgpu.kernels.device.DeviceBufferCache;
import dev.sparkwebgpu.runtime.column.PackedInput;
import dev.sparkwebgpu.runtime.column.StageInput;
import dev.sparkwebgpu.runtime.column.UnsafeRows;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** The input of a stage that has joins. Each batch comes with the tables that it needs, which are made for the first batch. */
final class JoinInput implements StageInput {

    // One dispatch may test all the pairs of a batch, and a driver resets a device that is busy for seconds.
    private static final long MOST_PAIRS = 1 << 28;

    private final StageInput streamed;
    private final List<TableSource> sides;
    private final @Nullable JoinParts shuffled;
    private final List<JoinTable> shared = new ArrayList<>();
    private final List<JoinTable> retained = new ArrayList<>();
    private final WeakHashMap<JoinTable, StageInput> sources = new WeakHashMap<>();
    private @Nullable TableMaker maker;
    private int mostTested;

    private @Nullable Batch waiting;

    /** {@code build} is the build side of the first join, if that is shuffled. The caller closes both inputs, after this one. */
    JoinInput(List<DataType> types, StageInput streamed, List<TableSource> sides, @Nullable StageInput build) {
        this.streamed = streamed;
        this.sides = sides;
        shuffled = build == null ? null : new JoinParts((TableSource.Shuffled) sides.get(0), build, types, streamed);
    }

    /** Must be called before the first batch is read. */
    void use(TableMaker tableMaker) {
        maker = tableMaker;
    }

    @Override
    public @Nullable Batch next(BatchSize wanted) {
        if (shared.isEmpty()) {
            getBroadcastTables(wanted);
        }
        BatchSize size = withFewEnoughPairs(wanted, mostTested);
        if (shuffled == null) {
            Batch batch = waiting == null ? streamed.next(size) : waiting;
            waiting = null;
            return batch == null ? null : with(batch, shared);
        }
        TableMaker own = requireNonNull(maker).withinItsHeap();
        JoinParts.Match match = shuffled.next(withFewEnoughPairs(size, shuffled.rowsAlwaysPaired(own)), own);
        if (match == null) {
            return null;
        }
        sources.put(match.table(), match.source());
        return with(
                match.batch(),
                Stream.concat(Stream.of(match.table()), shared.stream()).toList());
    }

    private void getBroadcastTables(BatchSize wanted) {
        List<BroadcastTables.Made> tables = BroadcastTables.get(
                sides.stream()
                        .skip(shuffled == null ? 0 : 1)
                        .map(TableSource.Shared.class::cast)
                        .toList(),
                requireNonNull(maker),
                () -> readAhead(withFewEnoughPairs(wanted, mostTestedWithoutSearch())));
        long bytes =
                tables.stream().mapToLong(made -> made.table().deviceBytes()).sum();
        TableMaker room = maker.without(shuffled == null ? 0 : maker.mostBytes() / 2);
        if (bytes > room.mostBytes()) {
            throw room.tooLarge("A stage's set of broadcast tables");
        }
        maker = maker.without(bytes);
        for (BroadcastTables.Made made : tables) {
            shared.add(made.table());
            mostTested = Math.max(mostTested, made.mostTested());
        }
    }

    private int mostTestedWithoutSearch() {
        return sides.stream()
                .mapToInt(side -> side instanceof TableSource.Shared broadcast ? broadcast.mostTested() : 0)
                .max()
                .orElse(0);
    }

    private static BatchSize withFewEnoughPairs(BatchSize size, int tested) {
        return new BatchSize(
                (int) Math.min(size.rows(), MOST_PAIRS / (tested + 1L) + 1), size.bytes(), size.deviceBytes());
    }

    private void readAhead(BatchSize size) {
        if (shuffled != null) {
            shuffled.readAhead(size);
        } else if (waiting == null) {
            waiting = streamed.next(size);
        }
    }

    /** The tables stay on the device from one batch to the next. */
    private Batch with(Batch batch, List<JoinTable> tables) {
        DeviceBufferCache bufferCache = requireNonNull(maker).bufferCache();
        tables.forEach(table -> table.retain(bufferCache));
        releaseTables();
        retained.addAll(tables);
        return new ProbeBatch(batch, tables, bufferCache, HostMemory.allocator());
    }

    private void releaseTables() {
        retained.forEach(table -> table.release(requireNonNull(maker).bufferCache()));
        retained.clear();
    }

    @Override
    public boolean isAtEnd() {
        return shuffled == null ? waiting == null && streamed.isAtEnd() : shuffled.isAtEnd();
    }

    @Override
    public boolean wantsReadAhead() {
        return streamed.wantsReadAhead();
    }

    @Override
    public boolean hasTables() {
        return true;
    }

    /** Each replay of a shuffled join would build Spark's table again, so Spark takes the rest after the first. */
    @Override
    public boolean replayIsFinal() {
        return shuffled != null;
    }

    @Override
    public Iterator<InternalRow> rowsOf(Batch batch) {
        ProbeBatch probe = (ProbeBatch) batch;
        return sources.getOrDefault(probe.tables().get(0), streamed).rowsOf(probe.streamed());
    }

    /** Spark's hash join gives the last match of a key first, so the rows come backwards to get the device's order. */
    @Override
    public Iterator<InternalRow> tableRowsOf(Batch batch) {
        return shuffled != null && batch instanceof ProbeBatch probe
                ? PackedInput.rowsBackwards(
                        sides.get(0).types(), probe.tables().get(0).rows())
                : Collections.emptyIterator();
    }

    @Override
    public Iterator<InternalRow> rest() {
        if (shuffled != null) {
            return shuffled.restOfStreamed();
        }
        return waiting == null
                ? streamed.rest()
                : Scala.concat(
                        List.of(streamed.rowsOf(waiting), streamed.rest()).iterator());
    }

    @Override
    public Iterator<InternalRow> restOfTable() {
        return shuffled == null
                ? Collections.emptyIterator()
                : UnsafeRows.of(shuffled.restOfBuild(), sides.get(0).types());
    }

    @Override
    public void close() {
        releaseTables();
        if (waiting != null) {
            waiting.close();
            waiting = null;
        }
        if (shuffled != null) {
            shuffled.close();
        }
    }
}
