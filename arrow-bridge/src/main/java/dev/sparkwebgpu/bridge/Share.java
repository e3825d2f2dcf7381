package dev.sparkwebgpu.bridge;

/** What a batch is of its partition's output. A last or only batch may count as a mere part, if that was not known in time. */
public enum Share {
    PART,
    LAST_PART,
    WHOLE;

    public static Share of(boolean isFirst, boolean isLast) {
        return !isLast ? PART : isFirst ? WHOLE : LAST_PART;
    }
}
