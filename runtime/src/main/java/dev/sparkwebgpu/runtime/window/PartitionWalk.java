package dev.sparkwebgpu.runtime.window;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.kernels.op.window.WindowPass;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes the window functions of a held partition, one chunk at a time. If a frame reaches past a chunk, to the end
 * of the partition or of a group of peers, a backward walk first computes a carry for each chunk: a summary of the rows
 * after the chunk.
 */
public final class PartitionWalk {
    private final HeldPartition partition;
    private final ChunkRunner runner;
    private final BatchSize largest;
    private final List<HeldPartition.Chunk> chunks;
    private final List<@Nullable PackedBatch> carriesAfter;
    private @Nullable PackedBatch carryBefore;
    private int next;

    /** {@code largest} bounds a chunk with its neighbours. */
    public PartitionWalk(HeldPartition partition, ChunkRunner runner, BatchSize largest, RangeLimits ranges) {
        this.partition = partition;
        this.runner = runner;
        this.largest = largest;
        // Chunks overlap by at least one row, because a carry is computed at a row that both chunks contain.
        chunks = partition.chunks(Math.max(runner.plan().reach(), 1), ranges);
        carriesAfter = new ArrayList<>(Collections.nCopies(chunks.size(), null));
    }

    public boolean hasNext() {
        return next < chunks.size();
    }

    /** The number of the partition's rows whose output has been returned. */
    public long rowsDone() {
        return partition.rowsBetween(0, chunks.get(next).first());
    }

    /** Returns the output of the next chunk, which the caller closes, or throws {@link DeviceFailure}. */
    public List<HostBatch> next() {
        if (next == 0 && runner.plan().needs(WindowPass.CARRY_BACK)) {
            walkBack();
        }
        HeldPartition.Chunk chunk = chunks.get(next);
        try (HostBatch rows = read(chunk)) {
            PackedBatch following = next + 1 == chunks.size()
                    ? null
                    : runner.carry(
                            WindowPass.CARRY_FORWARD,
                            rows,
                            rowOf(chunks.get(next + 1).start(), chunk),
                            carryBefore);
            List<HostBatch> output = runner.run(
                    WindowPass.OUTPUT,
                    rows,
                    rowOf(chunk.first(), chunk),
                    rowOf(chunk.end(), chunk),
                    carryBefore,
                    carriesAfter.get(next));
            carryBefore = following;
            next++;
            return output;
        }
    }

    private void walkBack() {
        for (int index = chunks.size() - 1; index > 0; index--) {
            HeldPartition.Chunk chunk = chunks.get(index);
            int lastOfEarlier = rowOf(chunks.get(index - 1).limit(), chunk) - 1;
            try (HostBatch rows = read(chunk)) {
                carriesAfter.set(
                        index - 1, runner.carry(WindowPass.CARRY_BACK, rows, lastOfEarlier, carriesAfter.get(index)));
            }
        }
    }

    private HostBatch read(HeldPartition.Chunk chunk) {
        return partition.read(chunk, largest.rows(), largest.bytes());
    }

    /** The position within a chunk of a piece's first row. */
    private int rowOf(int piece, HeldPartition.Chunk chunk) {
        return (int) partition.rowsBetween(chunk.start(), piece);
    }
}
