package dev.sparkwebgpu.runtime.spark;

import org.apache.spark.util.VersionUtils;

/** The ways in which the supported versions of Spark differ, apart from {@link TimeVersions those about time}. */
public final class SparkVersion {
    /** Whether a filter's generated code computes its repeated subexpressions first. */
    public static final boolean FILTERS_SHARE_SUBEXPRESSIONS = isAtLeast(4, 2);

    /** Whether a union keeps the partitions of children that are partitioned alike only if it reads rows. */
    public static final boolean UNITES_PARTITIONS_ONLY_FOR_ROWS = is("4\\.(1\\.[0-3]|2\\.0)");

    /** Whether a sample of a union takes another seed if Spark generates one piece of code for both. */
    public static final boolean SAMPLES_FUSE_WITH_UNIONS = isAtLeast(4, 2);

    /** Whether the conversion to rows asserts that even the canonical form of its child gives batches. */
    public static final boolean CANONICAL_CHILD_MUST_BE_COLUMNAR = !isAtLeast(4, 1);

    /** Whether a shuffle that is pushed is still retried when its row checksums do not match. */
    public static final boolean CHECKS_ROWS_OF_PUSHED_SHUFFLES = is("4\\.1");

    /** Whether a pandas or Arrow UDF takes its child's batches as they come, whatever their size. */
    public static final boolean PYTHON_UDFS_READ_BATCHES = isAtLeast(4, 2);

    /** Whether a UDF's result of the wrong Arrow type has an error condition of its own. */
    static final boolean NAMES_PYTHON_TYPE_MISMATCH = isAtLeast(4, 1);

    /** Whether the reader of Parquet has the encoding {@code BYTE_STREAM_SPLIT}. Earlier versions fail on it. */
    public static final boolean READS_SPLIT_STREAMS = isAtLeast(4, 3);

    /** Whether the reader of Parquet gives a column as a wider type than it is stored in. Spark 3.5 fails on most such types. */
    public static final boolean WIDENS_PARQUET_TYPES = isAtLeast(4, 0);

    /** Whether the order of a set follows from its values alone. In Scala 2.12 it also depends on the order in which they came. */
    public static final boolean SETS_ARE_ORDERED_BY_HASH = isAtLeast(4, 0);

    private SparkVersion() {}

    private static boolean is(String prefix) {
        return org.apache.spark.package$.MODULE$.SPARK_VERSION().matches(prefix + "\\b.*");
    }

    public static boolean isAtLeast(int major, int minor) {
        String version = org.apache.spark.package$.MODULE$.SPARK_VERSION();
        int actual = VersionUtils.majorVersion(version);
        return actual > major || (actual == major && VersionUtils.minorVersion(version) >= minor);
    }
}
