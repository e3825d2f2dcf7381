package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.runtime.cache.CacheFormat;
import dev.sparkwebgpu.runtime.parquet.ParquetFormat;
import dev.sparkwebgpu.runtime.shuffle.ShuffleFormat;
import dev.sparkwebgpu.runtime.task.Scan;
import dev.sparkwebgpu.runtime.task.ScanFormat;
import dev.sparkwebgpu.runtime.text.LineScanFormat;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;

/** The kinds of child that a stage can read. The first that reads a child is used. */
public final class ScanFormats {
    private static final List<ScanFormat> ALL = List.of(
            new ParquetFormat(), new CacheFormat(), new ShuffleFormat(), new LineScanFormat(), new AnyOperator());

    private ScanFormats() {}

    /** Gathers the rows or vectors that a child gives. */
    private static final class AnyOperator implements ScanFormat {
        @Override
        public boolean reads(SparkPlan child) {
            return true;
        }

        @Override
        public boolean decodesOnDevice() {
            return false;
        }

        @Override
        public Scan<?> prepare(SparkPlan child, boolean mayMergePartitions) {
            GatheredChild output = GatheredChild.of(child, true);
            GatheredChild.Gathering gathering = output.gathering();
            return new Scan<>(output.elements(), (elements, task) -> gathering.of(elements));
        }
    }

    /** Whether the device gets a child's data as it is stored, and not the rows that the child would give. */
    public static boolean decodeOnDevice(SparkPlan child) {
        return find(child, false).decodesOnDevice();
    }

    /** @param onHost whether the reader needs Arrow vectors on the host */
    static ScanFormat find(SparkPlan child, boolean onHost) {
        return ALL.stream()
                .filter(format -> !(onHost && format.decodesOnDevice()) && format.reads(child))
                .findFirst()
                .orElseThrow();
    }
}
