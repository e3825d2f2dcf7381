package dev.sparkwebgpu.runtime.spark;

/** The ways in which the supported versions of Spark differ, apart from {@link TimeVersions those about time}. */
public final class SparkVersion {
    /** Whether a filter's generated code computes its repeated subexpressions first. */
    public static final boolean FILTERS_SHARE_SUBEXPRESSIONS = !is("4\\.[01]");

    /** Whether a union keeps the partitions of children that are partitioned alike only if it reads rows. */
    public static final boolean UNITES_PARTITIONS_ONLY_FOR_ROWS = is("4\\.(1\\.[0-3]|2\\.0)");

    /** Whether a sample of a union takes another seed if Spark generates one piece of code for both. */
    public static final boolean SAMPLES_FUSE_WITH_UNIONS = !is("4\\.[01]");

    /** Whether the conversion to rows asserts that even the canonical form of its child gives batches. */
    public static final boolean CANONICAL_CHILD_MUST_BE_COLUMNAR = is("4\\.0");

    /** Whether a shuffle that is pushed is still retried when its row checksums do not match. */
    public static final boolean CHECKS_ROWS_OF_PUSHED_SHUFFLES = is("4\\.1");

    /** Whether a pandas or Arrow UDF takes its child's batches as they come, whatever their size. */
    public static final boolean PYTHON_UDFS_READ_BATCHES = !is("4\\.[01]");

    /** Whether a UDF's result of the wrong Arrow type has an error condition of its own. */
    static final boolean NAMES_PYTHON_TYPE_MISMATCH = !is("4\\.0");

    /** Whether the reader of Parquet has the encoding {@code BYTE_STREAM_SPLIT}. Earlier versions fail on it. */
    public static final boolean READS_SPLIT_STREAMS = !is("4\\.[012]");

    private SparkVersion() {}

    private static boolean is(String prefix) {
        return org.apache.spark.package$.MODULE$.SPARK_VERSION().matches(prefix + "\\b.*");
    }
}
