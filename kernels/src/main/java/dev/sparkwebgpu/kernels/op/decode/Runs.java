package dev.sparkwebgpu.kernels.op.decode;

/**
 * A sequence of small numbers, as runs that a kernel can enter at any place. Each run has a tag that says what its
 * numbers mean: the table that they index, or {@linkplain Leaf#tagOf the levels} that they stand for.
 */
public final class Runs {
    // As in library/runs.wgsl.
    private static final int REPEATED = 0;
    private static final int PACKED = 1;
    private static final int COUNTING = 2;
    private static final int WORDS_PER_RUN = 3;

    private final IntList starts = new IntList();
    private final IntList details = new IntList();
    private int length;

    /** The word addresses of a sequence on the device. */
    record Placed(int starts, int details, int count) {}

    public void addRepeated(int count, int number, int tag) {
        int last = details.size() - 2;
        if (last >= 0 && details.get(last) == number && details.get(last + 1) == tag << 8) {
            length = Math.addExact(length, count);
        } else {
            add(count, REPEATED, 0, number, tag);
        }
    }

    /** Adds numbers of 1 to 32 bits that lie end to end in the batch's bytes, lowest bit first. */
    public void addPacked(int count, long bitAddress, int width, int tag) {
        add(count, PACKED, width, (int) bitAddress, tag);
    }

    /** Adds consecutive numbers. */
    public void addCounting(int count, int first, int tag) {
        add(count, COUNTING, 0, first, tag);
    }

    private void add(int count, int kind, int width, int payload, int tag) {
        starts.add(length);
        details.add(payload);
        details.add((tag << 8) | (kind << 6) | width);
        length = Math.addExact(length, count);
    }

    int length() {
        return length;
    }

    long bytes() {
        return (long) starts.size() * WORDS_PER_RUN * Integer.BYTES;
    }

    Placed place(EncodedBatch batch) {
        return new Placed(
                batch.place(starts.toBytes()) / Integer.BYTES,
                batch.place(details.toBytes()) / Integer.BYTES,
                starts.size());
    }

    /** Returns an action that removes everything added after this call. */
    Runnable mark() {
        int runs = starts.size();
        int oldLength = length;
        return () -> {
            starts.truncate(runs);
            details.truncate(2 * runs);
            length = oldLength;
        };
    }
}
