package dev.sparkwebgpu.planner.exec;

import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.planner.Settings;
import dev.sparkwebgpu.planner.column.Gatherer;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.jdk.javaapi.CollectionConverters;

/** All that an executor needs to run a stage. */
record StageWork(
        SelectPlan plan, Settings settings, Port input, Port output, RDD<InternalRow> replay, StageMetrics metrics)
        implements Serializable {
    /** The columns that go in or out, and whether they come as batches or as rows. */
    record Port(List<DataType> types, boolean columnar) implements Serializable {}

    <I, T> PartitionEvaluatorFactory<I, T> evaluatorFactory() {
        return () -> (partition, inputs) -> {
            @SuppressWarnings("unchecked")
            Iterator<T> results = (Iterator<T>)
                    new StageTask(this, partition, gather(CollectionConverters.asJava(inputs.head()))).start();
            return CollectionConverters.asScala(results);
        };
    }

    @SuppressWarnings("unchecked")
    private Gatherer gather(Iterator<?> units) {
        return input.columnar()
                ? Gatherer.ofBatches(input.types(), (Iterator<ColumnarBatch>) units)
                : Gatherer.ofRows(input.types(), (Iterator<InternalRow>) units);
    }
}
