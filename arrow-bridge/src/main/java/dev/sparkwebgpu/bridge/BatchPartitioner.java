package dev.sparkwebgpu.bridge;

import io.netty.util.internal.PlatformDependent;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/**
 * Cuts a batch into one piece for each part that has rows. Rows keep their order, and pieces come in the order of their
 * parts.
 */
public final class BatchPartitioner {
    private BatchPartitioner() {}

    /** Returns a reader of the batch's last column, which must hold ints. */
    public static IntUnaryOperator lastColumn(HostBatch batch) {
        long values = batch.vectors().get(batch.vectors().size() - 1).getDataBufferAddress();
        return row -> PlatformDependent.getInt(values + (long) row * Integer.BYTES);
    }

    /**
     * Cuts a batch whose rows are already sorted by part. Uses binary search, so {@code partOfRow} is called for few
     * rows.
     */
    public static void sorted(HostBatch batch, IntUnaryOperator partOfRow, ObjIntConsumer<PackedBatch> pieces) {
        int first = 0;
        while (first < batch.rows()) {
            int part = partOfRow.applyAsInt(first);
            int end = firstWhere(first + 1, batch.rows(), row -> partOfRow.applyAsInt(row) != part);
            pieces.accept(PackedBatch.of(batch, RowChoice.range(first, end - first)), part);
            first = end;
        }
    }

    /**
     * Finds by binary search the first row that passes the test, or returns {@code to}. Every later row must pass too.
     */
    public static int firstWhere(int from, int to, IntPredicate test) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (test.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    public static void unsorted(
            HostBatch batch, int parts, IntUnaryOperator partOfRow, ObjIntConsumer<PackedBatch> pieces) {
        int[] partOf = IntStream.range(0, batch.rows()).map(partOfRow).toArray();
        int[] ends = new int[parts + 1];
        for (int part : partOf) {
            ends[part + 1]++;
        }
        Arrays.parallelPrefix(ends, Integer::sum);
        int[] rows = new int[partOf.length];
        for (int row = 0; row < rows.length; row++) {
            rows[ends[partOf[row]]++] = row;
        }
        for (int part = 0; part < parts; part++) {
            int first = part == 0 ? 0 : ends[part - 1];
            if (ends[part] > first) {
                pieces.accept(PackedBatch.of(batch, RowChoice.listed(rows, first, ends[part] - first)), part);
            }
        }
    }
}
