package dev.sparkwebgpu.runtime.task;

import dev.sparkwebgpu.runtime.env.Settings;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;

/**
 * All that an executor needs to run a stage, besides the partitions of its children.
 *
 * @param beginsSmall whether its first batches should be small, since only its first rows may be wanted
 * @param pythonMetrics Spark's metrics of the Python UDFs that end the stage, if any do
 */
public record StageWork(
        CompiledStage stage,
        Settings settings,
        List<DataType> outputTypes,
        boolean beginsSmall,
        Reader reader,
        StageMetrics metrics,
        StageDetails details,
        scala.collection.immutable.Map<String, SQLMetric> pythonMetrics)
        implements Serializable {
    /** What reads the stage's output. Only another stage can take output that is {@link Output.Held}. */
    public enum Reader {
        HOST,
        STAGE,
        WRITING_STAGE
    }

    public List<DataType> inputTypes() {
        return stage.input().types();
    }

    /** The work of a stage that gives a part of the same output, and reports to the same metrics. */
    public StageWork with(CompiledStage other) {
        return new StageWork(other, settings, outputTypes, beginsSmall, Reader.HOST, metrics, details, pythonMetrics);
    }
}
