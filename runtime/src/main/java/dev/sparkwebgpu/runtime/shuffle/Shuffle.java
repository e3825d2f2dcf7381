package dev.sparkwebgpu.runtime.shuffle;

import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.ShuffleBlock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.AttributeMap$;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.ShuffledRowRDD;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.execution.metric.SQLShuffleReadMetricsReporter;
import org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter;
import org.apache.spark.sql.types.DataType;
import scala.Option;
import scala.math.BigInt;

/** One running exchange. It moves blocks of Arrow columns through Spark's shuffle manager. */
public final class Shuffle {
    private final List<DataType> types;
    private final SQLMetric rows;
    private final SQLMetric dataSize;
    private final SQLMetric partitions;
    private final scala.collection.immutable.Map<String, SQLMetric> readMetrics;
    private final scala.collection.immutable.Map<String, SQLMetric> writeMetrics;

    public Shuffle(SparkContext context, List<DataType> types) {
        this.types = types;
        rows = SQLMetrics.createMetric(context, "number of output rows");
        dataSize = SQLMetrics.createSizeMetric(context, "data size", -1);
        partitions = SQLMetrics.createMetric(context, "number of partitions");
        readMetrics = SQLShuffleReadMetricsReporter.createShuffleReadMetrics(context);
        writeMetrics = SQLShuffleWriteMetricsReporter.createShuffleWriteMetrics(context);
    }

    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        Map<String, SQLMetric> all =
                new HashMap<>(Map.of("numOutputRows", rows, "dataSize", dataSize, "numPartitions", partitions));
        all.putAll(Scala.asJava(readMetrics));
        all.putAll(Scala.asJava(writeMetrics));
        return Scala.map(all);
    }

    public Statistics statistics() {
        return new Statistics(
                BigInt.apply(dataSize.value()),
                Option.apply(BigInt.apply(rows.value())),
                AttributeMap$.MODULE$.empty(),
                false);
    }

    public ShuffleDependency<Object, InternalRow, InternalRow> write(
            RDD<ShuffleBlock> blocks, int partitionCount, RowChecksums checksums) {
        SparkContext context = blocks.sparkContext();
        partitions.set(partitionCount);
        SQLMetrics.postDriverMetricUpdates(
                context, context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()), Scala.seq(List.of(partitions)));
        return new OneFileDependency(
                counted(blocks, types, rows, dataSize),
                partitionCount,
                new ShuffleBlockWriter(types, writeMetrics, checksums.kept()),
                checksums);
    }

    private static RDD<ShuffleBlock> counted(
            RDD<ShuffleBlock> input, List<DataType> types, SQLMetric rows, SQLMetric dataSize) {
        return Scala.mapPartitions(
                input,
                ShuffleBlock.class,
                (partition, blocks) -> Scala.mapped(blocks, block -> {
                    rows.add(block.rowCount());
                    dataSize.add(block.bytesAsRows(types));
                    return block;
                }));
    }

    public RDD<?> read(ShuffleDependency<Object, InternalRow, InternalRow> written, ShufflePartitionSpec[] specs) {
        return new ShuffledBatches(
                new ShuffledRowRDD(written, readMetrics, specs), new ShuffleBlockReader(types, readMetrics));
    }
}
