package dev.sparkwebgpu.kernels.op.select;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.column.ColumnLayout;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Writes one output batch in Arrow's layout: its fixed-width parts, then its strings' bytes and its lists' elements. */
final class BatchWriter {
    /** The word addresses of one column. {@code counts} and {@code pieces} are in scratch. */
    private record Place(int validity, int values, int counts, int pieces) {}

    private final SelectBuffers buffers;
    private final Layer columns;
    private final Map<Integer, TensorColumn> tensors;
    private final ColumnLayout[] layouts;

    /** {@code tensors} has the columns of elements that a transposing kernel may be able to write, by position. */
    BatchWriter(SelectBuffers buffers, Layer columns, Map<Integer, TensorColumn> tensors, int flatColumns) {
        this.tensors = tensors;
        this.buffers = buffers;
        this.columns = columns;
        layouts = new ColumnLayout[flatColumns];
    }

    /** As many rows as could fit if their strings and lists were empty. */
    int mostRows() {
        long usable = buffers.output().buffer().size() / 16 * 15;
        return (int) Math.max(1, Math.min(usable / Math.max(columns.bytesPerRow(), 1), buffers.mostSlots()));
    }

    /** Returns a batch that is valid until the next call, or throws {@link DoesNotFitException}. */
    DeviceBatch write(List<Frame> frames, int first, int rows) {
        int scratchMark = buffers.scratch().mark();
        int outputMark = buffers.output().mark();
        try {
            buffers.heap().clear();
            writeLayer(columns, frames, first, rows);
            // Check the heap here. The batch's reader checks the flags, but cannot write the batch again with fewer
            // rows.
            if (buffers.heap().isUnchecked()) {
                buffers.await();
            }
            return new DeviceBatch(buffers.output().since(0), rows, List.of(layouts));
        } finally {
            buffers.scratch().release(scratchMark);
            buffers.output().release(outputMark);
        }
    }

    private void writeLayer(Layer layer, List<Frame> frames, int first, int rows) {
        int mark = buffers.output().mark();
        List<OutputColumn> outputColumns = layer.outputColumns();
        Map<Integer, Place> places = new HashMap<>();
        outputColumns.forEach(outputColumn -> places.put(outputColumn.column(), allocate(outputColumn, rows)));
        buffers.clearSince(mark);
        for (Layer.Group group : layer.groups()) {
            List<Integer> addresses = new ArrayList<>();
            for (OutputColumn outputColumn : group.outputColumns()) {
                Place place = requireNonNull(places.get(outputColumn.column()));
                int values = outputColumn.countsPerRow() > 0 ? place.counts() : place.values();
                addresses.addAll(List.of(place.validity(), values, place.pieces()));
            }
            buffers.dispatch(group.pass(), frames, first, rows, addresses);
        }

        List<Runnable> afterCounting = new ArrayList<>();
        for (OutputColumn outputColumn : outputColumns) {
            Place place = requireNonNull(places.get(outputColumn.column()));
            layouts[outputColumn.column()] = layout(place, rows, 0, 0);
            if (outputColumn.countsPerRow() > 0) {
                LongSupplier total = buffers.sum(place.counts(), rows * outputColumn.countsPerRow());
                buffers.copyOffsets(place.counts(), outputColumn.countsPerRow(), rows, place.values());
                Frame frame = new Frame(first, rows, place.counts());
                afterCounting.add(
                        () -> writeContents(outputColumn, place, Frame.append(frames, frame), total.getAsLong()));
            }
        }
        if (!afterCounting.isEmpty()) {
            buffers.await();
            afterCounting.forEach(Runnable::run);
        }
    }

    private Place allocate(OutputColumn outputColumn, int rows) {
        long counts = (long) rows * outputColumn.countsPerRow();
        boolean hasOffsets = outputColumn.countsPerRow() > 0;
        return new Place(
                buffers.output().allocateBits(rows),
                buffers.output().allocateBits((hasOffsets ? rows + 1L : rows) * outputColumn.bitsPerRow()),
                buffers.scratch()
                        .allocate(
                                hasOffsets
                                        ? counts
                                                + 1
                                                + (long) rows
                                                        * outputColumn
                                                                .inherited()
                                                                .size()
                                        : 0),
                buffers.scratch().allocate(outputColumn.isText() ? counts : 0));
    }

    private void writeContents(OutputColumn outputColumn, Place place, List<Frame> frames, long total) {
        int rows = frames.get(frames.size() - 1).parents();
        if (outputColumn.elements() == null) {
            int bytes = buffers.output().allocateBits(total * Byte.SIZE);
            buffers.gatherBytes(place.counts(), place.pieces(), rows * outputColumn.countsPerRow(), bytes, total);
            layouts[outputColumn.column()] = layout(place, rows, bytes, total);
        } else if (total <= buffers.mostSlots()) {
            int column = outputColumn.column() + 1;
            Optional.ofNullable(tensors.get(column))
                    .flatMap(tensor -> tensor.write(buffers, frames, (int) total))
                    .ifPresentOrElse(
                            layout -> layouts[column] = layout,
                            () -> writeLayer(requireNonNull(outputColumn.elements()), frames, 0, (int) total));
        } else {
            throw new DoesNotFitException("A row's list", "the most invocations", total, buffers.mostSlots());
        }
    }

    private static ColumnLayout layout(Place place, int rows, long bytes, long byteCount) {
        return new ColumnLayout(
                rows,
                (long) place.validity() * Integer.BYTES,
                (long) place.values() * Integer.BYTES,
                bytes * Integer.BYTES,
                byteCount);
    }
}
