package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.kernels.op.sort.SortPlan;
import dev.sparkwebgpu.planner.translate.UnsafeRowBytes;
import dev.sparkwebgpu.runtime.node.SortRowsExec;
import dev.sparkwebgpu.runtime.node.WebGpuExchangeExec;
import dev.sparkwebgpu.runtime.node.WebGpuPassExec;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import dev.sparkwebgpu.runtime.shuffle.RowChecksums;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Murmur3Hash;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.OctetLength;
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

/** Plans sorts and shuffles, over children that have been planned. Each takes in the stage beneath it, where it can. */
final class SortAndShufflePlanner {
    private static final TreeNodeTag<Boolean> OPTIONAL = new TreeNodeTag<>("webgpu.optionalSort");
    private static final int SPARKS_HASH_SEED = 42;

    private final DeviceEligibility placement;

    SortAndShufflePlanner(DeviceEligibility placement) {
        this.placement = placement;
    }

    static boolean isCandidate(SparkPlan plan) {
        return plan instanceof SortExec
                || plan instanceof TakeOrderedAndProjectExec
                || plan instanceof ShuffleExchangeExec;
    }

    /** Says why a candidate's keys cannot be translated. */
    static Optional<String> obstacle(SparkPlan candidate) {
        Seq<SortOrder> order =
                candidate instanceof ShuffleExchangeExec exchange ? orderFor(exchange) : candidate.outputOrdering();
        return SortRowsExec.partitioning(order, Chains.below(candidate)).obstacle();
    }

    /** The order into which a stage puts rows for a shuffle. It is empty if the shuffle needs no stage. */
    private static Seq<SortOrder> orderFor(ShuffleExchangeExec exchange) {
        Partitioning partitioning = exchange.outputPartitioning();
        if (partitioning instanceof HashPartitioning hash) {
            return byPartition(hash);
        }
        if (partitioning instanceof RangePartitioning range) {
            return range.ordering();
        }
        if (partitioning.numPartitions() == 1
                || !exchange.conf().sortBeforeRepartition()
                || exchange.output().isEmpty()) {
            return ascending(List.of());
        }
        // This is the order in which Spark's round robin deals rows, so that a retried task deals them alike.
        Expression row = new UnsafeRowBytes(Scala.seq(Scala.list(exchange.output())));
        return ascending(
                List.of(new Murmur3Hash(Scala.seq(List.of(row)), SPARKS_HASH_SEED), new OctetLength(row), row));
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
                    : WebGpuStageExec.of(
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
        Seq<SortOrder> order = orderFor(exchange);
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

    private static Seq<SortOrder> byPartition(HashPartitioning hash) {
        // Later versions of Spark write a hash that knows collations, and those stay with Spark.
        Expression modulo = hash.partitionIdExpression();
        return ascending(List.of(modulo.withNewChildren(Scala.seq(List.of(
                new Murmur3Hash(hash.expressions(), SPARKS_HASH_SEED),
                modulo.children().last())))));
    }

    static Seq<SortOrder> ascending(List<? extends Expression> keys) {
        return Scala.seq(keys.stream()
                .map(key -> new SortOrder(key, Ascending$.MODULE$, NullsFirst$.MODULE$, Scala.seq(List.of())))
                .toList());
    }

    /** Returns what {@code finish} makes of a stage that ends in {@code sink}, or else the original. */
    private SparkPlan fuse(SparkPlan original, SortRowsExec sink, UnaryOperator<SparkPlan> finish) {
        List<SparkPlan> operators = List.of(sink);
        Optional<String> obstacle = sink.obstacle().or(() -> ChainPlanner.excess(List.of(sink)));
        if (obstacle.isPresent()) {
            return Reasons.leave(original, obstacle.get());
        }
        for (List<SparkPlan> longer = withMore(operators);
                longer.size() > operators.size() && ChainPlanner.excess(longer).isEmpty();
                longer = withMore(operators)) {
            operators = longer;
        }
        SparkPlan child = Chains.below(operators.get(0));
        Optional<String> objection = placement.objection(operators, child);
        return objection.isPresent()
                ? Reasons.leave(original, objection.get())
                : finish.apply(WebGpuStageExec.of(operators, child));
    }

    /** Adds the operators of the stage beneath, or one that only picks columns. */
    private static List<SparkPlan> withMore(List<SparkPlan> operators) {
        SparkPlan next = Chains.below(operators.get(0));
        List<SparkPlan> more = new ArrayList<>();
        if (Chains.mustBeFirst(operators.get(0))) {
            return operators;
        } else if (DeviceEligibility.foundIdle(next)) {
            more.add(next);
        } else if (next instanceof WebGpuStageExec stage && stage.operators().canGoOn()) {
            more.addAll(stage.operators().bottomUpOver(Scala.list(stage.children())));
        }
        more.addAll(operators);
        return more;
    }
}
