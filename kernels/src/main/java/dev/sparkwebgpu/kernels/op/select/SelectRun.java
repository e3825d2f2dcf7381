package dev.sparkwebgpu.kernels.op.select;

import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import java.util.List;
import java.util.function.LongSupplier;

/** One run over one batch. It takes each level in slices that fit, so output of any size comes in bounded batches. */
final class SelectRun {
    private static final int MOST_SUCCESSORS = 1 << 30;

    private final SelectBuffers buffers;
    private final List<Level> levels;
    private final BatchWriter writer;
    private final int mostRows;
    private final DeviceProgram.Receiver receiver;
    private long position;
    private long rowsToSkip;
    private int rowsPerBatch;
    private boolean sinkIsFull;

    SelectRun(
            SelectBuffers buffers,
            List<Level> levels,
            BatchWriter writer,
            long skippedRows,
            int mostRows,
            DeviceProgram.Receiver receiver) {
        this.buffers = buffers;
        this.levels = levels;
        this.writer = writer;
        this.mostRows = Math.min(mostRows, writer.mostRows());
        this.receiver = receiver;
        position = skippedRows;
        rowsToSkip = skippedRows;
        rowsPerBatch = this.mostRows;
    }

    /** Produces the output of the slots below these frames. Returns false if the receiver stopped it early. */
    boolean descend(List<Frame> frames, int slots, boolean areLast) {
        if (frames.size() == levels.size()) {
            return write(frames, slots, areLast);
        }
        Level level = levels.get(frames.size());
        // The levels share half of the scratch space; the rest is for the output's strings and lists.
        long share = (buffers.scratch().buffer().size() - buffers.heap().bytes())
                / Integer.BYTES
                / (2L * levels.size() * level.wordsPerSlot());
        int slice = (int) (level.isCounted() ? Math.min(share, buffers.mostSlots()) : MOST_SUCCESSORS / level.copies());
        int first = 0;
        while (first < slots) {
            int parents = Math.min(Math.max(slice, 1), slots - first);
            int mark = buffers.scratch().mark();
            Frame frame = new Frame(
                    first,
                    parents,
                    level.isCounted()
                            ? buffers.scratch().allocate((long) parents * level.wordsPerSlot() + 1)
                            : level.copies());
            long successors = successors(level, frames, frame);
            if (successors <= MOST_SUCCESSORS) {
                if (!descend(Frame.append(frames, frame), (int) successors, areLast && first + parents == slots)) {
                    return false;
                }
                first += parents;
            } else if (parents > 1) {
                slice = parents / 2;
            } else {
                throw new DoesNotFitException("A row's fan-out", "the most copies", successors, MOST_SUCCESSORS);
            }
            buffers.scratch().release(mark);
        }
        return true;
    }

    private long successors(Level level, List<Frame> frames, Frame frame) {
        if (level.counter() == null) {
            return (long) frame.parents() * level.copies();
        }
        buffers.heap().clear();
        buffers.dispatch(level.counter(), frames, frame.first(), frame.parents(), List.of(frame.offsetsOrCopies()));
        LongSupplier total = buffers.sum(frame.offsetsOrCopies(), frame.parents());
        try {
            buffers.await();
        } catch (DoesNotFitException heapWasFull) {
            if (frame.parents() == 1) {
                throw heapWasFull;
            }
            // A full heap needs a smaller slice, so report it as too many successors.
            return Long.MAX_VALUE;
        }
        return total.getAsLong();
    }

    private boolean write(List<Frame> frames, int slots, boolean areLast) {
        int first = (int) Math.min(rowsToSkip, slots);
        rowsToSkip -= first;
        while (first < slots) {
            if (sinkIsFull) {
                return false;
            }
            DeviceBatch batch = writeSome(frames, first, slots - first);
            position += batch.rows();
            first += batch.rows();
            sinkIsFull = !receiver.accept(batch, position, areLast && first == slots);
        }
        return true;
    }

    /** Halves the rows until they fit, since the size of strings and lists is known only once they are counted. */
    private DeviceBatch writeSome(List<Frame> frames, int first, int available) {
        while (true) {
            int rows = Math.min(rowsPerBatch, available);
            try {
                DeviceBatch batch = writer.write(frames, first, rows);
                if (batch.buffer().size() < buffers.output().buffer().size() / 4) {
                    rowsPerBatch = (int) Math.min(2L * rowsPerBatch, mostRows);
                }
                return batch;
            } catch (DoesNotFitException tooLarge) {
                if (rows == 1) {
                    throw tooLarge;
                }
                rowsPerBatch = (rows + 1) / 2;
            }
        }
    }
}
