package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.SparkVersion;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.TableCacheQueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanLike;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * From 4.2 on, Spark may generate one piece of code for a sample and a union beneath it. The sample's seed then takes the
 * number of a partition within its child, and not within the union. Any stage there would change whether Spark does so.
 */
final class SampledUnions {
    private static final TreeNodeTag<Boolean> PINNED = new TreeNodeTag<>("webgpu.beneathSampleOfUnion");
    private static final List<DataType> SPARK_CACHES_AS_VECTORS = List.of(
            DataTypes.BooleanType,
            DataTypes.ByteType,
            DataTypes.ShortType,
            DataTypes.IntegerType,
            DataTypes.LongType,
            DataTypes.FloatType,
            DataTypes.DoubleType);

    private SampledUnions() {}

    static void markBeneath(SparkPlan operator) {
        if (SparkVersion.SAMPLES_FUSE_WITH_UNIONS && operator instanceof SampleExec && reachesUnion(operator)) {
            Scala.list(operator.map(node -> node)).forEach(node -> node.setTagValue(PINNED, true));
        }
    }

    private static boolean reachesUnion(SparkPlan operator) {
        boolean holdsRowsBack =
                operator instanceof Exchange || operator instanceof SortExec || operator instanceof BaseAggregateExec;
        return operator instanceof UnionExec
                || (!holdsRowsBack && operator.children().exists(SampledUnions::reachesUnion));
    }

    static Optional<String> reason(SparkPlan operator) {
        return Scala.optional(operator.getTagValue(PINNED))
                .map(pinned -> "in this version of Spark, a stage beneath a sample of a union would change the sample");
    }

    /** Whether a union would read batches only because the plugin's cache gives them for more types than Spark's. */
    static boolean needsRows(SparkPlan union) {
        return union.children()
                .exists(child -> (child instanceof InMemoryTableScanLike || child instanceof TableCacheQueryStageExec)
                        && !SPARK_CACHES_AS_VECTORS.containsAll(Chains.typesOf(child)));
    }
}
