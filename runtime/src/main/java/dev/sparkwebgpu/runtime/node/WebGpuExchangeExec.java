package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.shuffle.BatchExchange;
import dev.sparkwebgpu.runtime.shuffle.RowChecksums;
import dev.sparkwebgpu.runtime.shuffle.Shuffle;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.JavaShuffleExchange;
import dev.sparkwebgpu.runtime.spark.Memo;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.concurrent.Future;

/** A shuffle of Arrow batches. Adaptive execution coalesces, splits and reuses it as it does Spark's own. */
public final class WebGpuExchangeExec extends JavaShuffleExchange implements BatchExchange {
    private static final long serialVersionUID = 1L;

    private final Partitioning partitioning;
    private final ShuffleOrigin origin;
    private final Option<Object> advisorySize;
    private final SparkPlan child;
    private final Memo<Shuffle> shuffle = new Memo<>();
    private final Memo<ShuffleDependency<Object, InternalRow, InternalRow>> dependency = new Memo<>();
    private final Memo<Future<MapOutputStatistics>> statistics = new Memo<>();
    private final Memo<RDD<?>> whole = new Memo<>();

    public WebGpuExchangeExec(
            Partitioning partitioning, ShuffleOrigin origin, Option<Object> advisorySize, SparkPlan child) {
        this.partitioning = partitioning;
        this.origin = origin;
        this.advisorySize = advisorySize;
        this.child = child;
    }

    private Shuffle shuffle() {
        return shuffle.get(() -> new Shuffle(sparkContext(), Chains.typesOf(this)));
    }

    private ShuffleDependency<Object, InternalRow, InternalRow> dependency() {
        return dependency.get(() -> {
            ShuffleMapSide mapSide = ShuffleMapSide.of(partitioning, child);
            return shuffle().write(mapSide.blocks(), mapSide.partitions(), RowChecksums.of(conf()));
        });
    }

    @Override
    public Future<MapOutputStatistics> mapOutputStatisticsFuture() {
        return statistics.get(() ->
                numMappers() == 0 ? Future.successful(null) : sparkContext().submitMapStage(dependency()));
    }

    @Override
    public RDD<?> getShuffleRDD(ShufflePartitionSpec[] specs) {
        return shuffle().read(dependency(), specs);
    }

    @SuppressWarnings("unchecked")
    private <T> RDD<T> whole() {
        return (RDD<T>) whole.get(() -> getShuffleRDD(IntStream.range(0, numPartitions())
                .mapToObj(partition -> new CoalescedPartitionSpec(partition, partition + 1, Option.empty()))
                .toArray(ShufflePartitionSpec[]::new)));
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return supportsColumnar() ? new ToRowsExec(this).execute() : whole();
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        return whole();
    }

    @Override
    public boolean supportsColumnar() {
        return SparkTypes.areScalars(Chains.typesOf(this));
    }

    @Override
    public Statistics runtimeStatistics() {
        return shuffle().statistics();
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return shuffle().metrics();
    }

    @Override
    public int numMappers() {
        return dependency().rdd().getNumPartitions();
    }

    @Override
    public int numPartitions() {
        return dependency().partitioner().numPartitions();
    }

    @Override
    public int shuffleId() {
        return dependency().shuffleId();
    }

    @Override
    public Option<Object> advisoryPartitionSize() {
        return advisorySize;
    }

    @Override
    public ShuffleOrigin shuffleOrigin() {
        return origin;
    }

    @Override
    public Partitioning outputPartitioning() {
        return partitioning;
    }

    @Override
    public SparkPlan child() {
        return child;
    }

    @Override
    public SparkPlan withNewChildInternal(TreeNode<?> newChild) {
        return new WebGpuExchangeExec(partitioning, origin, advisorySize, (SparkPlan) newChild);
    }

    private List<Object> arguments() {
        return List.of(partitioning, origin, advisorySize, child);
    }

    @Override
    public int productArity() {
        return arguments().size();
    }

    @Override
    public Object productElement(int index) {
        return arguments().get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof WebGpuExchangeExec;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof WebGpuExchangeExec that && arguments().equals(that.arguments()));
    }

    @Override
    public int hashCode() {
        return arguments().hashCode();
    }
}
