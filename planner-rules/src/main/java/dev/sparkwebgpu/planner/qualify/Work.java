package dev.sparkwebgpu.planner.qualify;

/** The kinds of work that the GPU speeds up by different factors. */
public enum Work {
    /** Scans, expressions, aggregates, joins, sorts and shuffles. */
    PLAIN,
    /** Functions that parse or build text. */
    TEXT,
    /** Writes, and aggregates whose state is an object. Much of these stays on the host. */
    HOST_BOUND
}
