package dev.sparkwebgpu.kernels.op.decode;

import java.util.List;

/**
 * The meaning of a column's entry, whatever number the file uses for it. A flat column has only the last two meanings.
 */
public enum Level {
    NULL_LIST(0),
    EMPTY_LIST(1),
    NULL_VALUE(2),
    VALUE(3);

    /** The tag of repetition levels. An entry that begins a row counts as {@link #VALUE}. */
    public static final int REPETITION = tag(List.of(VALUE, NULL_LIST));

    private final int code;

    Level(int code) {
        this.code = code;
    }

    int code() {
        return code;
    }

    /** The tag of runs in which 0, 1 and so on mean these levels. */
    public static int tag(List<Level> meanings) {
        int tag = 0;
        for (int number = 0; number < meanings.size(); number++) {
            tag |= meanings.get(number).code << (2 * number);
        }
        return tag;
    }
}
