package dev.sparkwebgpu.kernels.op.decode;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The entries of one {@link Leaf} in an {@link EncodedBatch}. */
public final class EncodedColumn {
    private final Leaf leaf;
    private final Runs repetitions = new Runs();
    private final Runs levels = new Runs();
    private final Runs values = new Runs();
    private final int[] ofRepetition;
    private final int[] ofLevel;

    EncodedColumn(Leaf leaf) {
        this.leaf = leaf;
        ofRepetition = new int[leaf.lists() + 1];
        ofLevel = new int[leaf.valueLevel() + 1];
    }

    public Leaf leaf() {
        return leaf;
    }

    /** The repetition of each entry, if the leaf lies in a list. */
    public Runs repetitions() {
        return repetitions;
    }

    /** The level of each entry. */
    public Runs levels() {
        return levels;
    }

    /** An index into a table for each value that is not null. */
    public Runs values() {
        return values;
    }

    /** Says how many of the entries that were added have a repetition. */
    public void countRepetition(int repetition, int entries) {
        ofRepetition[repetition] += entries;
    }

    /** Says how many of the entries that were added have a level. */
    public void countLevel(int level, int entries) {
        ofLevel[level] += entries;
    }

    /** How many elements the lists at some depth have. Depth 0 is the rows. */
    int elements(int depth) {
        return sum(ofLevel, leaf.elementLevel(depth), ofLevel.length)
                - sum(ofRepetition, depth + 1, ofRepetition.length);
    }

    /** Whether a part of the leaf's path, or else the scalar, is null anywhere. */
    boolean hasNulls(int part) {
        return sum(ofLevel, leaf.elementLevel(leaf.listsAbove(part)), leaf.levelAt(part)) > 0;
    }

    private static int sum(int[] counts, int from, int to) {
        return Arrays.stream(counts, from, to).sum();
    }

    /** Whether the counts can be right, beside those of the next leaf. */
    boolean agreesWith(EncodedColumn next) {
        return IntStream.rangeClosed(0, leaf.lists())
                .allMatch(depth -> elements(depth) >= 0
                        && (depth > leaf.listsAbove(leaf.shared()) || elements(depth) == next.elements(depth)));
    }

    long encodedBytes() {
        return repetitions.bytes() + levels.bytes() + values.bytes();
    }

    Runnable mark() {
        List<Runnable> marks = List.of(repetitions.mark(), levels.mark(), values.mark());
        int[] oldRepetitions = ofRepetition.clone();
        int[] oldLevels = ofLevel.clone();
        return () -> {
            marks.forEach(Runnable::run);
            System.arraycopy(oldRepetitions, 0, ofRepetition, 0, ofRepetition.length);
            System.arraycopy(oldLevels, 0, ofLevel, 0, ofLevel.length);
        };
    }
}
