package dev.sparkwebgpu.runtime.text;

import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.task.Scan;
import dev.sparkwebgpu.runtime.task.ScanFormat;
import dev.sparkwebgpu.runtime.task.StageDetails;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;

/** The lines of JSON or CSV files, which a stage gathers like any rows. This counts who has parsed them. */
public final class LineScanFormat implements ScanFormat {
    @Override
    public boolean reads(SparkPlan child) {
        return LinesFormat.of(child).isPresent();
    }

    @Override
    public boolean decodesOnDevice() {
        return false;
    }

    @Override
    public Scan<?> prepare(SparkPlan child, boolean mayMergePartitions) {
        List<DataType> types = Chains.typesOf(child);
        return new Scan<>(child.execute(), (rows, task) -> {
            LinesOfTask lines = LinesOfTask.current();
            task.atEnd(() -> count(lines, task.work().details()));
            return Gatherer.ofRows(types, rows).inLargerBatches();
        });
    }

    /** A line that is replayed may have been parsed by Spark once before. */
    private static void count(LinesOfTask lines, StageDetails details) {
        long bySpark = Math.min(lines.parsedBySpark, lines.read);
        details.sparkDecodedRows().add(bySpark);
        details.gpuDecodedRows().add(lines.read - bySpark);
        lines.read = 0;
        lines.parsedBySpark = 0;
    }
}
