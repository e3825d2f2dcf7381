package dev.sparkwebgpu.runtime.task;

import dev.sparkwebgpu.runtime.column.StageInput;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SparkPlan;

/** How a stage reads one of its children: an RDD, and a reader that turns one partition of it into the stage's input. */
public record Scan<P>(RDD<P> partitions, Reader<P> reader) {
    public interface Reader<P> extends Serializable {
        /** The task closes the result. */
        StageInput open(Iterator<P> partition, StageTask task);
    }

    /** The RDD of a child's batches if it is columnar, and else of its rows. */
    public static RDD<?> outputOf(SparkPlan child) {
        return child.supportsColumnar() ? child.executeColumnar() : child.execute();
    }

    /** Spark writes a file even for no partitions at all, so that the folder has a schema. */
    public Scan<P> withSomePartition() {
        return partitions.getNumPartitions() > 0
                ? this
                : new Scan<>(
                        partitions.context().parallelize(Scala.<P>seq(List.of()), 1, partitions.elementClassTag()),
                        reader);
    }
}
