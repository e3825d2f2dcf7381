package dev.sparkwebgpu.bridge;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.apache.arrow.memory.util.MemoryUtil;

/** Cuts a batch into a piece for each part that has rows. Rows keep their order, and parts come in theirs. */
public final class BatchPartitioner {
    private BatchPartitioner() {}

    /** The ints of a batch's last column. */
    public static IntUnaryOperator lastColumn(HostBatch batch) {
        long values = batch.vectors().get(batch.vectors().size() - 1).getDataBufferAddress();
        return row -> MemoryUtil.getInt(values + (long) row * Integer.BYTES);
    }

    /** For rows that are in the order of their parts already. Few rows are asked for theirs. */
    public static void sorted(HostBatch batch, IntUnaryOperator partOfRow, ObjIntConsumer<PackedBatch> pieces) {
        int first = 0;
        while (first < batch.rows()) {
            int part = partOfRow.applyAsInt(first);
            int end = firstWhere(first + 1, batch.rows(), row -> partOfRow.applyAsInt(row) != part);
            pieces.accept(PackedBatch.of(batch, RowChoice.range(first, end - first)), part);
            first = end;
        }
    }

    /** The first row of a range from which on a test holds, or its end. */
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
