package dev.sparkwebgpu.runtime.task;

import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Timings;
import dev.sparkwebgpu.runtime.cache.CacheSource;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.column.StageInput;
import dev.sparkwebgpu.runtime.parquet.ParquetScan;
import dev.sparkwebgpu.runtime.parquet.ParquetSource;
import dev.sparkwebgpu.runtime.parquet.ScanTasks;
import dev.sparkwebgpu.runtime.shuffle.ShuffleBlockReader;
import dev.sparkwebgpu.runtime.shuffle.ShuffledBatches;
import dev.sparkwebgpu.runtime.spark.Chains;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/** How a stage reads its child: the elements of an RDD, and what turns one partition of those into its input. */
public record Scan<I>(RDD<I> elements, Opener<I> opener) {
    interface Opener<I> extends Serializable {
        /** {@code device} is empty if all rows will go to Spark. */
        StageInput open(Iterator<I> elements, Optional<GpuDevice> device, Timings timings, StageDetails details);
    }

    /** Whether a stage reads the pages or cached batches of a plan, and not what that gives. */
    public static boolean readsStored(SparkPlan child) {
        return ParquetScan.decodes(child) || CacheSource.reads(child);
    }

    /** @param feedsShuffle whether nothing can tell how the rows of the child are partitioned */
    public static Scan<?> of(SparkPlan child, boolean feedsShuffle) {
        List<DataType> types = Chains.typesOf(child);
        if (ParquetScan.decodes(child)) {
            ParquetScan scan = ParquetScan.of((FileSourceScanExec) child);
            return new Scan<>(
                    ScanTasks.of((FileSourceScanExec) child, feedsShuffle),
                    (partitions, device, timings, details) -> new ParquetSource(
                            scan,
                            partitions.next(),
                            device,
                            timings,
                            details.gpuDecodedRows(),
                            details.sparkDecodedRows()));
        }
        if (!CacheSource.reads(child)) {
            return onHost(child);
        }
        return new Scan<>(
                child.executeColumnar(),
                (batches, device, timings, details) -> device.isPresent()
                        ? new CacheSource(types, batches, device.get(), timings)
                        : Gatherer.ofBatches(types, batches));
    }

    /** An input whose batches are all Arrow vectors. */
    public static Scan<?> onHost(SparkPlan child) {
        List<DataType> types = Chains.typesOf(child);
        boolean columnar = child.supportsColumnar();
        RDD<?> units = columnar ? child.executeColumnar() : child.execute();
        if (units instanceof ShuffledBatches shuffled) {
            ShuffleBlockReader reader = shuffled.reader();
            return new Scan<>(shuffled.blocks(), (blocks, device, timings, details) -> reader.open(blocks));
        }
        return new Scan<>(units, (elements, device, timings, details) -> Gatherer.of(types, columnar, elements));
    }

    /** Runs a stage on this input, and on the build side of its shuffled join if it has one. */
    @SuppressWarnings("unchecked")
    public <T> RDD<T> run(StageWork work, @Nullable Scan<?> table, ClassTag<T> unit) {
        Opener<Object> streamed = (Opener<Object>) opener;
        Opener<Object> built = table == null ? null : (Opener<Object>) table.opener;
        PartitionEvaluatorFactory<Object, T> factory = () -> (partition, inputs) -> {
            Iterator<Object> first = CollectionConverters.asJava(inputs.head());
            Iterator<Object> last = CollectionConverters.asJava(inputs.last());
            return CollectionConverters.asScala((Iterator<T>) StageTask.run(
                    work,
                    partition,
                    new StageTask.Inputs(
                            (device, timings) -> streamed.open(first, device, timings, work.details()),
                            built == null
                                    ? null
                                    : () -> built.open(last, Optional.empty(), new Timings(), work.details()))));
        };
        RDD<Object> own = (RDD<Object>) elements;
        return table == null
                ? own.mapPartitionsWithEvaluator(factory, unit)
                : own.zipPartitionsWithEvaluator((RDD<Object>) table.elements, factory, unit);
    }
}
