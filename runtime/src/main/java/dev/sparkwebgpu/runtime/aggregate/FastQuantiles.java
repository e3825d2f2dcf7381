package dev.sparkwebgpu.runtime.aggregate;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.apache.spark.sql.catalyst.util.QuantileSummaries;

/**
 * Spark's summary for {@code percentile_approx}, with its newest values in an array of primitives. Spark boxes each value to sort
 * it, and makes an object for each before it drops most of them. This takes the same steps, so it keeps the same samples.
 */
final class FastQuantiles extends QuantileSummaries {
    private static final long serialVersionUID = 1L;
    private static final int HEAD_SIZE = QuantileSummaries.defaultHeadSize();

    private double[] head = new double[1];
    private int size;

    FastQuantiles(QuantileSummaries sparks) {
        this(sparks, sparks.sampled(), sparks.count(), sparks.compressed());
    }

    private FastQuantiles(QuantileSummaries like, Stats[] samples, long count, boolean isCompressed) {
        super(like.compressThreshold(), like.relativeError(), samples, count, isCompressed);
    }

    @Override
    public QuantileSummaries insert(double value) {
        if (size == head.length) {
            head = Arrays.copyOf(head, Math.min(4 * size, HEAD_SIZE));
        }
        head[size++] = value;
        compressed_$eq(false);
        // A full head alone has more samples than the threshold for compressing.
        return size < HEAD_SIZE ? this : compress();
    }

    @Override
    public QuantileSummaries compress() {
        Stats[] old = sampled();
        int total = old.length + size;
        double[] values = new double[total];
        long[] gaps = new long[total];
        long[] deltas = new long[total];
        Arrays.sort(head, 0, size);
        for (int at = 0, kept = 0, added = 0; at < total; at++) {
            if (kept < old.length && (added == size || old[kept].value() <= head[added])) {
                values[at] = old[kept].value();
                gaps[at] = old[kept].g();
                deltas[at] = old[kept++].delta();
            } else {
                values[at] = head[added++];
                gaps[at] = 1;
                deltas[at] =
                        at == 0 || at == total - 1 ? 0 : (long) Math.floor(2 * relativeError() * (count() + added));
            }
        }
        FastQuantiles next = new FastQuantiles(
                this, merged(values, gaps, deltas, 2 * relativeError() * (count() + size)), count() + size, true);
        next.head = head;
        return next;
    }

    /** From the greatest sample down, merges each into the one above while their ranks stay within the error. */
    private static Stats[] merged(double[] values, long[] gaps, long[] deltas, double threshold) {
        Deque<Stats> samples = new ArrayDeque<>();
        int top = values.length - 1;
        for (int at = top - 1; at >= 1; at--) {
            if (gaps[at] + gaps[top] + deltas[top] < threshold) {
                gaps[top] += gaps[at];
            } else {
                samples.addFirst(new Stats(values[top], gaps[top], deltas[top]));
                top = at;
            }
        }
        if (top >= 0) {
            samples.addFirst(new Stats(values[top], gaps[top], deltas[top]));
        }
        if (top > 0 && values[0] <= values[top]) {
            samples.addFirst(new Stats(values[0], gaps[0], deltas[0]));
        }
        return samples.toArray(Stats[]::new);
    }
}
