package dev.sparkwebgpu.planner.exec;

import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Timings;
import dev.sparkwebgpu.planner.Scala;
import dev.sparkwebgpu.planner.cache.CacheSource;
import dev.sparkwebgpu.planner.column.Gatherer;
import dev.sparkwebgpu.planner.column.StageInput;
import dev.sparkwebgpu.planner.parquet.ParquetScan;
import dev.sparkwebgpu.planner.parquet.ParquetSource;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.Partition;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.TableCacheQueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.types.DataType;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/** How a stage reads its child: the elements of an RDD, and what turns one partition of those into its input. */
record StageInputs<I>(RDD<I> elements, Opener<I> opener) {
    interface Opener<I> extends Serializable {
        /** {@code device} is empty if all rows will go to Spark. */
        StageInput open(Iterator<I> elements, Optional<GpuDevice> device, Timings timings, StageDetails details);
    }

    static StageInputs<?> of(SparkPlan child, List<DataType> types) {
        if (ParquetScan.decodes(child)) {
            ParquetScan scan = ParquetScan.of((FileSourceScanExec) child);
            return new StageInputs<>(
                    new PartitionsRdd(scan.sparksReader()),
                    (partitions, device, timings, details) -> new ParquetSource(
                            scan,
                            (FilePartition) partitions.next(),
                            device,
                            timings,
                            details.gpuDecodedRows(),
                            details.sparkDecodedRows()));
        }
        if (!child.supportsColumnar()) {
            return new StageInputs<>(child.execute(), (rows, device, timings, details) -> Gatherer.ofRows(types, rows));
        }
        boolean isCache = child instanceof InMemoryTableScanExec || child instanceof TableCacheQueryStageExec;
        return new StageInputs<>(
                child.executeColumnar(),
                (batches, device, timings, details) -> isCache && device.isPresent()
                        ? new CacheSource(types, batches, device.get(), timings)
                        : Gatherer.ofBatches(types, batches));
    }

    <T> RDD<T> run(StageWork work, ClassTag<T> unit) {
        Opener<I> open = opener;
        PartitionEvaluatorFactory<I, T> factory = () -> (partition, inputs) -> {
            Iterator<I> given = CollectionConverters.asJava(inputs.head());
            StageTask task = new StageTask(
                    work, partition, (device, timings) -> open.open(given, device, timings, work.details()));
            @SuppressWarnings("unchecked")
            Iterator<T> results = (Iterator<T>) work.computation().run(task);
            return CollectionConverters.asScala(results);
        };
        return elements.mapPartitionsWithEvaluator(factory, unit);
    }

    /** Has the partitions of another RDD, and where they prefer to run. The one element of each is that partition. */
    private static final class PartitionsRdd extends RDD<Partition> {
        private static final long serialVersionUID = 1L;

        PartitionsRdd(RDD<?> parent) {
            super(parent, Scala.tag(Partition.class));
        }

        @Override
        public Partition[] getPartitions() {
            return dependencies().head().rdd().partitions();
        }

        @Override
        public scala.collection.Iterator<Partition> compute(Partition partition, TaskContext context) {
            return Scala.<Partition>seq(List.of(partition)).iterator();
        }
    }
}
