package dev.sparkwebgpu.runtime.join;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.Batch;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.PackedRows;
import dev.sparkwebgpu.bridge.join.JoinTable;
import dev.sparkwebgpu.bridge.spill.HeapHold;
import dev.sparkwebgpu.bridge.spill.KeySplitter;
import dev.sparkwebgpu.bridge.spill.SpillFile;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.op.sort.Parts;
import dev.sparkwebgpu.runtime.column.PackedInput;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.column.StageInput;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * The two sides of one partition of a shuffled join. While the build side is too large for a table, both sides are
 * split by key into spill files. Each row is in exactly one place at all times, so Spark can take over whatever is
 * left.
 */
final class JoinParts implements AutoCloseable {
    // Each round splits the keys 16 ways, so a part that is still too large after this many holds a single key.
    private static final int MOST_ROUNDS = 5;

    /** A streamed batch, the table to join it with, and the input that can turn the batch back into rows. */
    record Match(Batch batch, JoinTable table, StageInput source) {}

    /** One side of a part. Its rows are those in {@code held}, then those in {@code peeked}, then the unread input. */
    private static final class Side {
        final List<PackedBatch> held = new ArrayList<>();
        final List<DataType> types;
        private final @Nullable SpillFile file;
        private @Nullable StageInput input;

        @Nullable
        Batch peeked;

        Side(List<DataType> types, @Nullable StageInput input, @Nullable SpillFile file) {
            this.types = types;
            this.input = input;
            this.file = file;
        }

        void add(PackedBatch piece) {
            requireNonNull(file).add(piece);
        }

        StageInput input() {
            input = input == null ? new PackedInput(types, requireNonNull(file).iterator()) : input;
            return input;
        }

        @Nullable
        Batch peek(BatchSize size) {
            peeked = peeked == null ? input().next(size) : peeked;
            return peeked;
        }

        Iterator<InternalRow> rows() {
            List<Supplier<Iterator<InternalRow>>> pieces = List.of(
                    () -> PackedInput.rowsOf(types, List.copyOf(held).iterator()),
                    () -> peeked == null ? Collections.emptyIterator() : input().rowsOf(peeked),
                    () -> input().rest());
            return Scala.concat(Scala.mapped(pieces.iterator(), Supplier::get));
        }

        void dropPeeked() {
            if (peeked != null) {
                peeked.close();
                peeked = null;
            }
        }

        /** Discards what has been read from the file, so that the next read starts at its beginning. */
        void rewind() {
            held.clear();
            input().close();
            input = null;
        }

        /** Closes the input only if it reads this side's file. An input that was passed in belongs to the caller. */
        void close() {
            dropPeeked();
            held.clear();
            if (file != null) {
                Optional.ofNullable(input).ifPresent(StageInput::close);
                file.close();
            }
        }
    }

    private record Part(Side build, Side streamed, int round) {}

    private final TableSource.Shuffled side;
    private final Deque<Part> parts = new ArrayDeque<>();
    private final List<Part> tooLarge = new ArrayList<>();
    private @Nullable HeapHold heap;
    private @Nullable JoinTable table;
    private Runnable releaseTable = () -> {};
    private @Nullable Exception buildError;

    JoinParts(TableSource.Shuffled side, StageInput build, List<DataType> streamedTypes, StageInput streamed) {
        this.side = side;
        parts.add(new Part(new Side(side.types(), build, null), new Side(streamedTypes, streamed, null), 0));
    }

    /** Reads the first streamed batch ahead of the first call of {@link #next}. */
    void readAhead(BatchSize size) {
        if (!isProduct()) {
            parts.getFirst().streamed.peek(size);
        }
    }

    private boolean isProduct() {
        return side.keys().isEmpty();
    }

    /** How many rows of the table each streamed row is paired with whatever its values. For a product this makes the table. */
    int rowsAlwaysPaired(TableMaker maker) {
        if (!isProduct() || parts.isEmpty()) {
            return 0;
        }
        Side build = parts.getFirst().build;
        // Spark reads this side first, even if the other is empty, and no split can make it smaller.
        if (table == null) {
            if (!readTable(build, maker)) {
                throw maker.tooLarge("A partition of the right side of a Cartesian product");
            }
            makeTable(build, maker);
        }
        return build.held.stream().mapToInt(PackedBatch::rows).sum();
    }

    private boolean readTable(Side build, TableMaker maker) {
        heap = heap == null ? maker.spills().newHold() : heap;
        return maker.read(build.input(), build.held, heap);
    }

    private void makeTable(Side build, TableMaker maker) {
        JoinTable made = maker.retained(side, build.held);
        table = made;
        releaseTable = () -> made.release(maker.bufferCache());
    }

    /** Returns null at the end. Throws {@link DeviceFailure} if Spark must join all remaining rows. */
    @Nullable
    Match next(BatchSize size, TableMaker maker) {
        while (!parts.isEmpty()) {
            TaskContext.get().killTaskIfInterrupted();
            Part part = parts.getFirst();
            Batch batch = part.streamed.peek(size);
            if (batch == null) {
                dropFirst();
            } else if (table != null) {
                part.streamed.peeked = null;
                return new Match(batch, table, part.streamed.input());
            } else if (readBuildSide(part, () -> readTable(part.build, maker))) {
                makeTable(part.build, maker);
            } else if (part.round < MOST_ROUNDS) {
                split(part, size, maker);
                dropFirst();
            } else {
                part.build.rewind();
                tooLarge.add(parts.removeFirst());
            }
        }
        if (!tooLarge.isEmpty()) {
            throw maker.tooLarge("The build side of one key of a join");
        }
        return null;
    }

    /**
     * Runs {@code reading}, and turns an error of the original build side into a replay. Spark's merge join reads that
     * side only once the other side has a non-null key, so Spark might never raise the error. No output has been
     * returned at this point.
     */
    private boolean readBuildSide(Part part, BooleanSupplier reading) {
        try {
            return reading.getAsBoolean();
        } catch (Exception error) { // Scala throws checked exceptions without declaring them.
            if (part.round > 0 || error instanceof DeviceFailure) {
                throw error;
            }
            buildError = error;
            throw new DeviceFailure(new FlaggedException(Flag.ERROR.bit()));
        }
    }

    /** True only if the latest match was the last. */
    boolean isAtEnd() {
        return parts.size() == 1
                && tooLarge.isEmpty()
                && parts.getFirst().streamed.input().isAtEnd();
    }

    private void dropFirst() {
        Part done = parts.removeFirst();
        done.build.close();
        done.streamed.close();
        dropTable();
    }

    private void dropTable() {
        if (table != null) {
            table = null;
            releaseTable.run();
        }
    }

    private void split(Part whole, BatchSize size, TableMaker maker) {
        List<Part> pieces = Stream.generate(() -> new Part(
                        new Side(side.types(), null, new SpillFile(maker.spills())),
                        new Side(whole.streamed.types, null, new SpillFile(maker.spills())),
                        whole.round + 1))
                .limit(Parts.COUNT)
                .toList();
        parts.removeFirst();
        pieces.forEach(parts::addFirst);
        parts.addFirst(whole);
        readBuildSide(whole, () -> {
            move(
                    whole.build,
                    side.keys(),
                    whole.round,
                    size,
                    maker,
                    pieces.stream().map(Part::build).toList());
            return true;
        });
        move(
                whole.streamed,
                side.streamedKeys(),
                whole.round,
                size,
                maker,
                pieces.stream().map(Part::streamed).toList());
    }

    private static void move(Side from, List<Expr> keys, int round, BatchSize size, TableMaker maker, List<Side> to) {
        ObjIntConsumer<PackedBatch> add = (piece, part) -> to.get(part).add(piece);
        List<ColumnType> types = SparkTypes.inputCarriers(from.types);
        try (KeySplitter splitter = new KeySplitter(types, keys, maker.runnerOf())) {
            while (!from.held.isEmpty()) {
                List<PackedBatch> some = firstOf(from.held, size);
                try (PackedRows batch = new PackedRows(types, some, HostMemory.allocator())) {
                    splitter.split(batch, round, add);
                }
                some.clear();
            }
            for (Batch batch = from.peek(size); batch != null; batch = from.peek(size)) {
                TaskContext.get().killTaskIfInterrupted();
                splitter.split(batch, round, add);
                from.dropPeeked();
            }
        }
        to.forEach(piece -> requireNonNull(piece.file).closeStreams());
    }

    /** Returns a view of the first pieces: as many as fit in one batch, and at least one. */
    private static List<PackedBatch> firstOf(List<PackedBatch> all, BatchSize size) {
        int count = 1;
        for (long bytes = all.get(0).unpackedBytes(); count < all.size(); count++) {
            bytes += all.get(count).unpackedBytes();
            if (bytes > size.bytes()) {
                break;
            }
        }
        return all.subList(0, count);
    }

    Iterator<InternalRow> restOfStreamed() {
        return rest(Part::streamed);
    }

    /**
     * The build rows that {@link #restOfStreamed} can match. If reading the build side failed, the iterator throws that
     * error.
     */
    Iterator<InternalRow> restOfBuild() {
        Exception error = buildError;
        return error == null
                ? rest(Part::build)
                : Stream.<InternalRow>generate(() -> ExceptionUtils.rethrow(error))
                        .iterator();
    }

    private Iterator<InternalRow> rest(Function<Part, Side> which) {
        return Scala.concat(
                Scala.mapped(all().iterator(), part -> which.apply(part).rows()));
    }

    private List<Part> all() {
        return Stream.concat(parts.stream(), tooLarge.stream()).toList();
    }

    @Override
    public void close() {
        dropTable();
        for (Part part : all()) {
            part.build.close();
            part.streamed.close();
        }
        if (heap != null) {
            heap.resize(0);
        }
    }
}
