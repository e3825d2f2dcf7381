package dev.sparkwebgpu.runtime.task;

import dev.sparkwebgpu.runtime.env.Settings;
import dev.sparkwebgpu.runtime.join.TableSource;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/**
 * All that an executor needs to run a stage, besides its input.
 *
 * @param columnar whether it gives batches, and not rows
 */
public record StageWork(
        Computation computation,
        Settings settings,
        List<DataType> inputTypes,
        List<TableSource> tables,
        List<DataType> outputTypes,
        boolean columnar,
        StageMetrics metrics,
        StageDetails details)
        implements Serializable {
    /** What a stage computes. */
    public interface Computation extends Serializable {
        /** The output of one partition, in batches or rows. */
        Iterator<Object> run(StageTask task);
    }
}
