package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.task.Scan;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;

/** The output of any operator, in the form that is cheapest to gather into batches on the host. */
public record GatheredChild(RDD<Object> elements, Gathering gathering) {
    public interface Gathering extends Serializable {
        Gatherer of(Iterator<Object> partition);
    }

    /** With {@code mayBeHeld}, a stage may give batches that are still on the device. */
    @SuppressWarnings("unchecked")
    public static GatheredChild of(SparkPlan child, boolean mayBeHeld) {
        List<DataType> types = Chains.typesOf(child);
        boolean columnar = child.supportsColumnar();
        return child instanceof WebGpuStageExec stage
                ? new GatheredChild(stage.forNextStage(mayBeHeld), elements -> Gatherer.ofStage(types, elements))
                : new GatheredChild(
                        (RDD<Object>) Scan.outputOf(child), elements -> Gatherer.of(types, columnar, elements));
    }
}
