package dev.sparkwebgpu.planner.qualify;

/** The kinds of work that the GPU speeds up by different factors. */
public enum Work {
    /** Scans of columns, expressions, aggregates, joins, sorts and shuffles. */
    PLAIN,
    /** Parsing and building text, in scans of JSON or CSV and in functions. */
    TEXT,
    /** Writes, and aggregates whose state is an object. Much of these stays on the host. */
    HOST_BOUND
}
