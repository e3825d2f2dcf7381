package dev.sparkwebgpu.runtime.parquet;

import dev.sparkwebgpu.runtime.task.Scan;
import dev.sparkwebgpu.runtime.task.ScanFormat;
import org.apache.spark.sql.execution.SparkPlan;

/** Scans of Parquet files, whose pages the device decodes. */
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
        ParquetTable.Files files = ParquetScan.filesOf(child);
        ParquetScan scan = ParquetScan.of(child, files);
        return new Scan<>(
                ScanTasks.of(files, ParquetScan.sessionOf(child).sessionState().conf(), mayMergePartitions),
                (partition, task) -> new ParquetSource(scan, partition.next(), task));
    }
}
