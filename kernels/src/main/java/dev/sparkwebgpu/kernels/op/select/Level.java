package dev.sparkwebgpu.kernels.op.select;

import org.jspecify.annotations.Nullable;

/**
 * A mapping from the slots of one index space to those of the next. A filter or a fan-out counts each slot's
 * successors, and a prefix sum lets each successor find its parent. No rows move until the output is written.
 *
 * @param counter the kernel that counts, or null if each slot has {@code copies} successors
 * @param fanOut the number under which expressions know a successor's position, or {@link #UNNAMED}
 * @param hasOrigins whether each slot has the position of its first successor, in a table after the prefix sums
 * @param inherited how many {@link Inherited} values each slot has, in tables in that same place
 */
record Level(@Nullable Pass counter, int copies, int fanOut, boolean hasOrigins, int inherited) {
    static final int UNNAMED = -1;

    /** The elements of an output list, whose sizes are counted by the pass that writes the list. */
    static Level ofElements(int fanOut, int inherited) {
        return new Level(null, 0, fanOut, false, inherited);
    }

    int wordsPerSlot() {
        return hasOrigins ? 2 : 1;
    }

    boolean isCounted() {
        return copies == 0;
    }
}
