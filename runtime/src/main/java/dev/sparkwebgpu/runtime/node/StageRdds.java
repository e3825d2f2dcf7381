package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.Output;
import dev.sparkwebgpu.runtime.task.Scan;
import dev.sparkwebgpu.runtime.task.StageTask;
import dev.sparkwebgpu.runtime.task.StageWork;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;
import scala.reflect.ClassTag;

/** Makes the RDD of a stage from the scans of its children. */
final class StageRdds {
    private StageRdds() {}

    /**
     * @param table the build side of the stage's shuffled join, if it has one
     * @param isProduct whether each of its partitions meets each streamed partition
     */
    @SuppressWarnings("unchecked")
    static <T> RDD<T> of(
            StageWork work,
            Scan<?> streamed,
            @Nullable Scan<?> table,
            boolean isProduct,
            StageOutputs.Conversion<T> conversion,
            ClassTag<T> element) {
        List<Scan.Reader<Object>> readers = Stream.concat(Stream.of(streamed), Stream.ofNullable(table))
                .map(scan -> (Scan.Reader<Object>) scan.reader())
                .toList();
        PartitionEvaluatorFactory<Object, T> factory = () -> (partition, inputs) -> {
            List<StageTask.Child> children = IntStream.range(0, readers.size())
                    .<StageTask.Child>mapToObj(
                            child -> task -> readers.get(child).open(Scala.asJava(inputs.apply(child)), task))
                    .toList();
            Iterator<Output> outputs = StageTask.run(work, partition, children).outputs();
            return Scala.asScala(Scala.concat(Scala.mapped(outputs, output -> conversion.apply(output, work))));
        };
        RDD<Object> first = (RDD<Object>) streamed.partitions();
        if (table == null) {
            return first.mapPartitionsWithEvaluator(factory, element);
        }
        RDD<Object> second = (RDD<Object>) table.partitions();
        List<RDD<Object>> sides = isProduct ? RepeatedPartitions.paired(first, second) : List.of(first, second);
        return sides.get(0).zipPartitionsWithEvaluator(sides.get(1), factory, element);
    }
}
