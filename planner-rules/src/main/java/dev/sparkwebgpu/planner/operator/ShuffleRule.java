package dev.sparkwebgpu.planner.operator;

import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.sort.SortPlan;
import dev.sparkwebgpu.kernels.op.user.UserKernel.Slot;
import dev.sparkwebgpu.planner.cost.Prices;
import dev.sparkwebgpu.planner.cost.RowWidth;
import dev.sparkwebgpu.planner.translate.SortTranslator;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import dev.sparkwebgpu.planner.translate.UnsafeRowBytes;
import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.node.SortRowsExec;
import dev.sparkwebgpu.runtime.replay.Replayer;
import dev.sparkwebgpu.runtime.shuffle.PartitionOperator;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.CompiledStage;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Murmur3Hash;
import org.apache.spark.sql.catalyst.expressions.OctetLength;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import scala.collection.immutable.Seq;

/** Shuffles. The stage beneath a shuffle ends in a {@link SortRowsExec} that orders each batch by partition. */
public enum ShuffleRule implements OperatorRule {
    INSTANCE;

    private static final int SPARKS_HASH_SEED = 42;

    /** The order into which a stage puts rows for a shuffle. It is empty if the shuffle needs no stage. */
    public static Seq<SortOrder> orderFor(ShuffleExchangeExec exchange) {
        Partitioning partitioning = exchange.outputPartitioning();
        if (partitioning instanceof HashPartitioning hash) {
            return SortTranslator.ascending(List.of(hash.partitionIdExpression()));
        }
        if (partitioning instanceof RangePartitioning range) {
            return range.ordering();
        }
        if (partitioning.numPartitions() == 1
                || !exchange.conf().sortBeforeRepartition()
                || exchange.output().isEmpty()) {
            return SortTranslator.ascending(List.of());
        }
        // This is the order in which Spark's round robin deals rows, so that a retried task deals them alike.
        Expression row = new UnsafeRowBytes(Scala.seq(Scala.list(exchange.output())));
        return SortTranslator.ascending(
                List.of(new Murmur3Hash(Scala.seq(List.of(row)), SPARKS_HASH_SEED), new OctetLength(row), row));
    }

    @Override
    public boolean matches(SparkPlan operator) {
        return operator instanceof ShuffleExchangeExec
                || (operator instanceof SortRowsExec sort && sort.isForShuffle());
    }

    @Override
    public Slot slot(SparkPlan operator) {
        return Slot.LAST;
    }

    @Override
    public Optional<String> obstacle(SparkPlan operator) {
        return SortTranslator.obstacle(
                operator instanceof ShuffleExchangeExec exchange
                        ? orderFor(exchange)
                        : ((SortRowsExec) operator).order());
    }

    @Override
    public double pricePerRow(SparkPlan operator, RowWidth row) {
        return Prices.ofShuffling(row);
    }

    @Override
    public Optional<String> excess(List<SparkPlan> bottomUp) {
        return SortRule.INSTANCE.excess(bottomUp);
    }

    @Override
    public DeviceProgram program(List<SparkPlan> bottomUp) {
        return SortRule.INSTANCE.program(bottomUp);
    }

    @Override
    public CompiledStage compile(FusedOperators operators) {
        SortRowsExec sort = (SortRowsExec) operators.top();
        SparkPlan rows = Chains.below(sort);
        List<Expression> keys = Scala.list(sort.order()).stream()
                .map(key -> Chains.bound(key.child(), rows))
                .toList();
        StageTranslator stage = StageTranslator.beneath(operators.bottomUp(), true);
        SortPlan plan = SortTranslator.translate(operators.bottomUp(), stage);
        return CompiledStages.of(
                operators,
                new PartitionOperator.Ordering(plan, sort.groups().orElse(null), Replayer.of(rows), keys),
                stage.hostExpressions());
    }
}
