package dev.sparkwebgpu.runtime.task;

import org.apache.spark.sql.execution.SparkPlan;

/** One kind of child that a stage can read. A format hands doubtful data to Spark's reader, so that errors are Spark's own. */
public interface ScanFormat {
    /** Decides by the plan alone, and opens no file. */
    boolean reads(SparkPlan child);

    /** Whether the device gets the data as it is stored. If not, the input can also give Arrow vectors on the host. */
    boolean decodesOnDevice();

    /**
     * Runs on the driver.
     *
     * @param mayMergePartitions whether nothing can tell how the child's rows are partitioned
     */
    Scan<?> prepare(SparkPlan child, boolean mayMergePartitions);
}
