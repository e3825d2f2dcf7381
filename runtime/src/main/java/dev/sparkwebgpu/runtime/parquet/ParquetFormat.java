package dev.sparkwebgpu.runtime.parquet;

import dev.sparkwebgpu.runtime.task.Scan;
import dev.sparkwebgpu.runtime.task.ScanFormat;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Spark's Parquet scans, whose pages the device decodes. */
public final class ParquetFormat implements ScanFormat {
    @Override
    public boolean reads(SparkPlan child) {
        return ParquetScan.decodes(child);
    }

    @Override
    public boolean decodesOnDevice() {
        return true;
    }

    @Override
    public Scan<?> prepare(SparkPlan child, boolean mayMergePartitions) {
        FileSourceScanExec files = (FileSourceScanExec) child;
        ParquetScan scan = ParquetScan.of(files);
        return new Scan<>(
                ScanTasks.of(files, mayMergePartitions),
                (partition, task) -> new ParquetSource(scan, partition.next(), task));
    }
}
