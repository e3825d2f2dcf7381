package dev.sparkwebgpu.runtime.join;

import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.join.JoinTable;
import dev.sparkwebgpu.kernels.op.join.IndexPlan;
import dev.sparkwebgpu.kernels.wgpu.Cancellation;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.column.PackedInput;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.column.StageInput;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateUnsafeProjection;
import org.apache.spark.sql.execution.joins.EmptyHashedRelation$;
import org.apache.spark.sql.execution.joins.HashedRelation;
import org.apache.spark.sql.execution.joins.HashedRelationWithAllNullKeys$;
import org.apache.spark.sql.execution.joins.LongHashedRelation;
import org.apache.spark.sql.execution.joins.ValueRowWithKeyIndex;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Builds the join table of each broadcast once in this process, and keeps the table for as long as Spark keeps the
 * broadcast.
 */
public final class BroadcastTables {
    private record Recipe(IndexPlan index, @Nullable RangeTable ranges, long mostBytes) {}

    /** @param mostTested the most rows with which a condition may be tested for one streamed row, in a join without keys */
    record Made(JoinTable table, int mostTested) {}

    // Keys are compared by identity, because a relation or an array equals only itself.
    private static final Map<Object, Map<Recipe, Slot>> TABLES = Collections.synchronizedMap(new WeakHashMap<>());
    private static final LongAdder MADE = new LongAdder();

    private BroadcastTables() {}

    private static final class Slot {
        private final Lock making = new ReentrantLock();
        private volatile boolean isMade;
        private @Nullable Made table;

        /** Builds the table, unless another task is doing so. */
        void offer(Supplier<Optional<Made>> maker) {
            if (!isMade && making.tryLock()) {
                makeAndUnlock(maker);
            }
        }

        /** Returns the table, or empty if it is too large. If building the table throws, the next task tries again. */
        Optional<Made> get(Supplier<Optional<Made>> maker, Runnable beforeWaiting) {
            if (!isMade) {
                beforeWaiting.run();
                awaitTurn();
                makeAndUnlock(maker);
            }
            return Optional.ofNullable(table);
        }

        private void makeAndUnlock(Supplier<Optional<Made>> maker) {
            try {
                if (!isMade) {
                    table = maker.get().orElse(null);
                    isMade = true;
                }
            } finally {
                making.unlock();
            }
        }

        private void awaitTurn() {
            try {
                while (!making.tryLock(Cancellation.CHECK_MILLIS, TimeUnit.MILLISECONDS)) {
                    Cancellation.check();
                }
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                throw new CancellationException("Interrupted while another task made a broadcast's table");
            }
        }
    }

    /** How many tables have been indexed so far. */
    public static long made() {
        return MADE.sum();
    }

    /**
     * Returns the tables, or throws {@link DeviceFailure}. Each task builds those that no other has begun, so a stage's
     * tables are built side by side. Runs {@code beforeWaiting} if another task is still building one.
     */
    static List<Made> get(List<TableSource.Shared> sides, TableMaker maker, Runnable beforeWaiting) {
        for (TableSource.Shared side : sides) {
            Object relation = relationOf(side);
            if (!hasNoRows(relation)) {
                slotOf(side, relation, maker).offer(() -> make(side, relation, maker));
            }
        }
        return sides.stream().map(side -> await(side, maker, beforeWaiting)).toList();
    }

    private static Made await(TableSource.Shared side, TableMaker maker, Runnable beforeWaiting) {
        Object relation = relationOf(side);
        if (hasNoRows(relation)) {
            return new Made(
                    JoinTable.ofNoRows(
                            SparkTypes.inputCarriers(side.types()),
                            relation instanceof HashedRelationWithAllNullKeys$,
                            HostMemory.allocator()),
                    0);
        }
        return slotOf(side, relation, maker)
                .get(() -> make(side, relation, maker), beforeWaiting)
                .orElseThrow(() -> maker.tooLarge("A broadcast table"));
    }

    private static Object relationOf(TableSource.Shared side) {
        return side.relation() instanceof PackedBroadcast packed
                ? packed.records()
                : side.relation().value();
    }

    private static boolean hasNoRows(Object relation) {
        return relation instanceof EmptyHashedRelation$ || relation instanceof HashedRelationWithAllNullKeys$;
    }

    private static Slot slotOf(TableSource.Shared side, Object relation, TableMaker maker) {
        return TABLES.computeIfAbsent(relation, key -> new ConcurrentHashMap<>())
                .computeIfAbsent(new Recipe(side.index(), side.ranges(), maker.mostBytes()), key -> new Slot());
    }

    private static Optional<Made> make(TableSource.Shared side, Object relation, TableMaker maker) {
        MADE.increment();
        RangeTable.Arranged arranged =
                side.ranges() == null ? null : side.ranges().arrange((InternalRow[]) relation);
        int mostTested = arranged == null ? side.mostTested() : arranged.mostTested();
        List<PackedBatch> rows = new ArrayList<>();
        try (StageInput input = inputOf(side, relation, arranged)) {
            // The table outlives this task, so it is not charged to the task's memory.
            return maker.read(input, rows, bytes -> bytes <= HostMemory.sharedHeapBytes())
                    ? Optional.of(new Made(maker.shared(side, rows), mostTested))
                    : Optional.empty();
        }
    }

    private static StageInput inputOf(
            TableSource.Shared side, Object relation, RangeTable.@Nullable Arranged arranged) {
        Iterator<InternalRow> rows;
        if (side.relation() instanceof PackedBroadcast packed) {
            BroadcastBlocks blocks = packed.blocks();
            // With no key columns to add, the packed columns are already the table's.
            if (blocks.types().size() == side.types().size()) {
                return new PackedInput(side.types(), blocks.forTable());
            }
            rows = PackedInput.rowsOf(blocks.types(), blocks.forTable());
        } else {
            rows = arranged == null ? rowsOf(relation) : arranged.rows().iterator();
        }
        return Gatherer.ofRows(side.types(), withKeyColumns(rows, side));
    }

    /** These keys cannot fail. Either Spark has computed each of them to make the broadcast, or the planner has proved it. */
    private static Iterator<InternalRow> withKeyColumns(Iterator<InternalRow> rows, TableSource.Shared side) {
        List<Expression> keys = side.keyColumns().get();
        if (keys.isEmpty()) {
            return rows;
        }
        List<Expression> columns = new ArrayList<>();
        for (DataType type : side.types().subList(0, side.types().size() - keys.size())) {
            columns.add(new BoundReference(columns.size(), type, true));
        }
        columns.addAll(Chains.rebuilt(keys));
        return Scala.mapped(rows, GenerateUnsafeProjection.generate(Scala.seq(columns), false));
    }

    /** Returns the rows of each key in the order in which Spark joins them. */
    private static Iterator<InternalRow> rowsOf(Object broadcast) {
        if (broadcast instanceof InternalRow[] rows) {
            return Arrays.asList(rows).iterator();
        }
        HashedRelation relation = ((HashedRelation) broadcast).asReadOnlyCopy();
        return Scala.asJava(
                relation instanceof LongHashedRelation
                        ? relation.keys().<InternalRow>flatMap(key -> relation.get(key))
                        : relation.valuesWithKeyIndex().map(ValueRowWithKeyIndex::getValue));
    }
}
