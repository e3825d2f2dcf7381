package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.kernels.op.sort.SortPlan;
import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.planner.operator.ShuffleRule;
import dev.sparkwebgpu.planner.operator.SortRule;
import dev.sparkwebgpu.runtime.node.SortRowsExec;
import dev.sparkwebgpu.runtime.node.WebGpuExchangeExec;
import dev.sparkwebgpu.runtime.node.WebGpuPassExec;
import dev.sparkwebgpu.runtime.shuffle.RowChecksums;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.GlobalLimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import scala.Option;
import scala.collection.immutable.Seq;

/** Plans sorts and shuffles, over children that have been planned. */
final class SortAndShufflePlanner {
    private static final TreeNodeTag<Boolean> OPTIONAL = new TreeNodeTag<>("webgpu.optionalSort");

    private final DeviceEligibility placement;

    SortAndShufflePlanner(DeviceEligibility placement) {
        this.placement = placement;
    }

    static boolean isCandidate(SparkPlan plan) {
        return SortRule.INSTANCE.matches(plan) || ShuffleRule.INSTANCE.matches(plan);
    }

    /** A sort that gives a hash join the order of Spark's join. It is left out if that join stays with Spark after all. */
    static SparkPlan restoringOrder(Seq<SortOrder> order, SparkPlan join) {
        SortExec sort = new SortExec(order, false, join, 0);
        sort.setTagValue(OPTIONAL, true);
        return sort;
    }

    /** Returns the plan of a candidate. Its top may be a projection that is still to be planned. */
    SparkPlan plan(SparkPlan operator) {
        if (operator instanceof SortExec sort) {
            return sort(sort);
        }
        return operator instanceof ShuffleExchangeExec exchange
                ? exchange(exchange)
                : top((TakeOrderedAndProjectExec) operator);
    }

    /** Whether a sort was for a join that has then stayed with Spark. */
    static boolean isNeedlessSort(SparkPlan plan) {
        return plan instanceof SortExec sort
                && sort.getTagValue(OPTIONAL).isDefined()
                && ShuffledJoins.isCandidate(sort.child());
    }

    private SparkPlan sort(SortExec sort) {
        return fuse(sort, SortRowsExec.sorting(sort.sortOrder(), SortPlan.NO_LIMIT, sort.child()), stage -> stage);
    }

    /** The first rows of each partition, and then the first of those. */
    private SparkPlan top(TakeOrderedAndProjectExec top) {
        SparkPlan child = top.child();
        if (SortOrder.orderingSatisfies(child.outputOrdering(), top.sortOrder())) {
            return Reasons.leave(top, "its input is in order already");
        }
        return fuse(top, SortRowsExec.sorting(top.sortOrder(), top.limit(), child), stage -> {
            SparkPlan first = child.outputPartitioning() instanceof SinglePartition$
                    ? stage
                    : OperatorRules.stage(
                            List.of(SortRowsExec.sorting(top.sortOrder(), top.limit(), stage)),
                            new WebGpuExchangeExec(
                                    SinglePartition$.MODULE$, ENSURE_REQUIREMENTS$.MODULE$, Option.empty(), stage));
            SparkPlan rows = top.offset() == 0
                    ? first
                    : WebGpuPassExec.replacing(new GlobalLimitExec(top.limit(), first, top.offset()));
            return top.projectList().equals(child.output()) ? rows : new ProjectExec(top.projectList(), rows);
        });
    }

    private SparkPlan exchange(ShuffleExchangeExec exchange) {
        Partitioning partitioning = exchange.outputPartitioning();
        SparkPlan child = exchange.child();
        if (Scala.field(exchange, "pipelined").equals(Optional.of(true))) {
            return Reasons.leave(exchange, "a pipelined shuffle cannot wait for a batch to fill");
        }
        UnaryOperator<SparkPlan> shuffle = input -> {
            SparkPlan ours = new WebGpuExchangeExec(
                    partitioning, exchange.shuffleOrigin(), exchange.advisoryPartitionSize(), input);
            ours.copyTagsFrom(exchange);
            return ours;
        };
        // Which rows pass a limit on each batch depends on the batches, so a retried task would have other checksums.
        Optional<SortRowsExec> limited = WindowPlanner.asLimitedSort(child)
                .filter(sort -> !RowChecksums.of(exchange.conf()).retriesOnMismatch());
        Seq<SortOrder> order = ShuffleRule.orderFor(exchange);
        if (partitioning instanceof HashPartitioning) {
            return fuse(
                    exchange,
                    limited.map(sort -> sort.partitionedBy(order.head()))
                            .orElseGet(() -> SortRowsExec.partitioning(order, child)),
                    shuffle);
        }
        if (partitioning instanceof SinglePartition$ && limited.isPresent()) {
            return fuse(exchange, limited.get(), shuffle);
        }
        if (partitioning instanceof RangePartitioning) {
            return fuse(exchange, SortRowsExec.partitioning(order, child), shuffle);
        }
        if (!(partitioning instanceof RoundRobinPartitioning || partitioning instanceof SinglePartition$)) {
            return Reasons.leave(exchange, partitioning.getClass().getSimpleName() + " is not supported");
        }
        if (order.nonEmpty()) {
            return fuse(exchange, SortRowsExec.sorting(order, SortPlan.NO_LIMIT, child), shuffle);
        }
        return placement
                .objectionToBatches(child)
                .map(reason -> Reasons.leave(exchange, reason))
                .orElseGet(() -> shuffle.apply(child));
    }

    private SparkPlan fuse(SparkPlan original, SortRowsExec sink, UnaryOperator<SparkPlan> finish) {
        return LastOperatorPlanner.fuse(original, sink, placement, finish);
    }
}
