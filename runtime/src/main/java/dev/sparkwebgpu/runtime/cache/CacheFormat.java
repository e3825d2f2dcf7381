package dev.sparkwebgpu.runtime.cache;

import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.task.Scan;
import dev.sparkwebgpu.runtime.task.ScanFormat;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.TableCacheQueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.types.DataType;

/** Cached tables, whose columns stay on the device. */
public final class CacheFormat implements ScanFormat {
    @Override
    public boolean reads(SparkPlan child) {
        return child.supportsColumnar()
                && (child instanceof InMemoryTableScanExec || child instanceof TableCacheQueryStageExec);
    }

    @Override
    public boolean decodesOnDevice() {
        return true;
    }

    @Override
    public Scan<?> prepare(SparkPlan child, boolean mayMergePartitions) {
        List<DataType> types = Chains.typesOf(child);
        return new Scan<>(
                child.executeColumnar(),
                (batches, task) -> task.device().isPresent()
                        ? new CacheSource(types, batches, task.device().get(), task.timings())
                        : Gatherer.ofBatches(types, batches));
    }
}
