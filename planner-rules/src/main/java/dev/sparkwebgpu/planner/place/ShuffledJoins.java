package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.place.Reliance.Order;
import dev.sparkwebgpu.planner.translate.JoinSide;
import dev.sparkwebgpu.planner.translate.JoinTranslator;
import dev.sparkwebgpu.planner.translate.PossibleErrors;
import dev.sparkwebgpu.planner.translate.SortTranslator;
import dev.sparkwebgpu.planner.translate.Translator;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.ExpressionApi;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import scala.collection.immutable.Seq;

/**
 * Puts each sort-merge and shuffled hash join in the one form that a stage takes: a hash join that keeps only the order
 * within each key, under a stable sort if something relies on more. One that then stays with Spark is given its own form
 * back.
 */
final class ShuffledJoins {
    private static final TreeNodeTag<Form> ORIGINAL = new TreeNodeTag<>("webgpu.originalJoin");
    private static final Seq<SortOrder> NO_ORDER = Scala.seq(List.of());

    private enum Form {
        MERGE,
        BUILD_LEFT,
        BUILD_RIGHT
    }

    private ShuffledJoins() {}

    static boolean isCandidate(SparkPlan plan) {
        return plan instanceof SortMergeJoinExec || plan instanceof ShuffledHashJoinExec;
    }

    /** Whether a merge join can end before one of its children has, because the other has no more keys. */
    static boolean mayLeaveUnread(BaseJoinExec join, int child) {
        JoinType type = join.joinType();
        boolean isStreamed = child == (type instanceof RightOuter$ ? 1 : 0);
        return join instanceof SortMergeJoinExec
                && !(type instanceof FullOuter$)
                && (!isStreamed || type instanceof InnerLike || type instanceof LeftSemi$);
    }

    /** Says why a stage's hash join could give another order than a join of Spark's, or an error that Spark's does not. */
    static Optional<String> obstacle(BaseJoinExec join, Reliance reliance) {
        if (reliance.has(Order.SHOWN) && !canKeepOrder(join, reliance)) {
            return Optional.of("the GPU cannot give its order of rows, which reaches the result");
        }
        boolean meetsMoreErrors = Scala.list(join.children()).stream()
                        .anyMatch(
                                side -> OrderSensitiveOperators.relianceOn(side).stopsEarly()
                                        && PossibleErrors.afterFirstRow(side))
                || (reliance.stopsEarly() && join.condition().exists(Translator::mayFail));
        return meetsMoreErrors
                ? Optional.of("it can fail on rows that Spark's join may never reach")
                : Optional.empty();
    }

    private static boolean canKeepOrder(BaseJoinExec join, Reliance reliance) {
        if (join instanceof ShuffledHashJoinExec hashed) {
            // Rows that come straight from a shuffle have no order to keep.
            return !reliance.has(Order.DECIDES) && readsShuffle(hashed.streamedPlan());
        }
        return orderOf((SparkPlan) join).nonEmpty();
    }

    static boolean readsShuffle(SparkPlan operator) {
        return operator instanceof ShuffleExchangeLike
                || operator instanceof ShuffleQueryStageExec
                || operator instanceof AQEShuffleReadExec;
    }

    /** The order of a join's output, if a sort can restore it. */
    private static Seq<SortOrder> orderOf(SparkPlan plan) {
        if (!(plan instanceof SortMergeJoinExec join && join.joinType() instanceof FullOuter$)) {
            return plan.outputOrdering();
        }
        // A row with a null in one of several keys comes out early, at no place that a sort would give it.
        List<Expression> keys = List.of(join.leftKeys().head(), join.rightKeys().head());
        return join.leftKeys().size() == 1 && keys.stream().allMatch(ShuffledJoins::isNullWithItsRow)
                ? SortTranslator.ascending(List.of(new Coalesce(Scala.seq(keys))))
                : NO_ORDER;
    }

    private static boolean isNullWithItsRow(Expression key) {
        return key instanceof Attribute
                || (ExpressionApi.isNullIntolerant(key) && key.children().exists(ShuffledJoins::isNullWithItsRow));
    }

    static SparkPlan unified(SparkPlan plan) {
        return unified(plan, false, NO_ORDER);
    }

    /**
     * @param isRequired whether an operator above needs the order that this one declares
     * @param sortedLater the keys of a stable sort above, which makes an earlier sort by the first of them needless
     */
    private static SparkPlan unified(SparkPlan plan, boolean isRequired, Seq<SortOrder> sortedLater) {
        if (FuseStages.isFinished(plan)) {
            return plan;
        }
        if (isCandidate(plan) && Reasons.of(plan).isEmpty()) {
            Optional<String> obstacle = JoinTranslator.obstacle((BaseJoinExec) plan);
            if (obstacle.isEmpty()) {
                return asHashJoin(plan, isRequired, sortedLater);
            }
            Reasons.set(plan, obstacle.get());
        }
        boolean endsOrder =
                plan instanceof Exchange || plan instanceof SortExec || plan instanceof TakeOrderedAndProjectExec;
        Seq<SortOrder> later = plan instanceof SortExec sort
                ? sort.sortOrder()
                : plan instanceof ProjectExec || plan instanceof FilterExec ? sortedLater : NO_ORDER;
        List<SparkPlan> children = Scala.list(plan.children());
        for (int index = 0; index < children.size(); index++) {
            boolean requires = plan.requiredChildOrdering().apply(index).nonEmpty();
            children.set(index, unified(children.get(index), requires || (isRequired && !endsOrder), later));
        }
        return plan.withNewChildren(Scala.seq(children));
    }

    private static SparkPlan asHashJoin(SparkPlan plan, boolean isRequired, Seq<SortOrder> sortedLater) {
        ShuffledJoin join = (ShuffledJoin) plan;
        boolean orderShows = OrderSensitiveOperators.relianceOn(plan).has(Order.SHOWN);
        Form form = plan instanceof ShuffledHashJoinExec hashed
                ? (hashed.buildSide() instanceof BuildLeft$ ? Form.BUILD_LEFT : Form.BUILD_RIGHT)
                : Form.MERGE;
        // Only the streamed side can be preserved.
        boolean buildsLeft = join.joinType() instanceof InnerLike
                ? (form == Form.MERGE ? !orderShows && maySwapSides(plan) : form == Form.BUILD_LEFT)
                : join.joinType() instanceof RightOuter$;
        JoinSide left = JoinSide.of(input(plan, 0), join.leftKeys());
        JoinSide right = JoinSide.of(input(plan, 1), join.rightKeys());
        SparkPlan hashed = new ShuffledHashJoinExec(
                left.keys(),
                right.keys(),
                join.joinType(),
                buildsLeft ? BuildLeft$.MODULE$ : BuildRight$.MODULE$,
                join.condition(),
                left.withKeyColumns(),
                right.withKeyColumns(),
                join.isSkewJoin());
        hashed.copyTagsFrom(plan);
        hashed.setTagValue(ORIGINAL, form);
        Seq<SortOrder> order = orderShows ? orderOf(plan) : isRequired ? plan.outputOrdering() : NO_ORDER;
        SparkPlan joined = hashed.output().size() == plan.output().size()
                ? hashed
                : new ProjectExec(Scala.seq(Scala.list(plan.output())), hashed);
        return SortOrder.orderingSatisfies(sortedLater, order)
                ? joined
                : SortAndShufflePlanner.restoringOrder(order, joined);
    }

    private static SparkPlan input(SparkPlan join, int side) {
        SparkPlan child = join.children().apply(side);
        return unified(
                Chains.isSortedOnlyFor(join, side) ? Chains.below(child) : child,
                false,
                join.requiredChildOrdering().apply(side));
    }

    /** Spark reads the right side only if the left has a key. A stage can do that only for the side that it builds. */
    private static boolean maySwapSides(SparkPlan join) {
        return leftIsSmaller(join)
                && !PossibleErrors.withinStage(join.children().last());
    }

    /** By the shuffles that have run, or else by Spark's estimates. */
    private static boolean leftIsSmaller(SparkPlan join) {
        if (join.collectLeaves()
                .forall(leaf -> leaf instanceof ShuffleQueryStageExec || leaf instanceof BroadcastQueryStageExec)) {
            return shuffledBytes(join.children().head())
                    < shuffledBytes(join.children().last());
        }
        return join.logicalLink()
                .exists(logical -> logical instanceof Join both
                        && both.left()
                                        .stats()
                                        .sizeInBytes()
                                        .compare(both.right().stats().sizeInBytes())
                                < 0);
    }

    private static long shuffledBytes(SparkPlan side) {
        return Scala.list(side.collectLeaves()).stream()
                .mapToLong(leaf -> ((QueryStageExec) leaf)
                        .getRuntimeStatistics()
                        .sizeInBytes()
                        .longValue())
                .sum();
    }

    static boolean wasMerged(SparkPlan operator) {
        return operator instanceof ShuffledHashJoinExec
                && operator.getTagValue(ORIGINAL).contains(Form.MERGE);
    }

    /**
     * Returns the join that Spark had planned in place of a rewritten join. Any other operator is returned unchanged.
     */
    static SparkPlan restored(SparkPlan operator) {
        if (!(operator instanceof ShuffledHashJoinExec join)
                || join.getTagValue(ORIGINAL).isEmpty()) {
            return operator;
        }
        Form form = join.getTagValue(ORIGINAL).get();
        SparkPlan original = form == Form.MERGE
                ? Chains.asMergeJoin(join)
                : Scala.copy(
                        join, Map.of("buildSide", form == Form.BUILD_LEFT ? BuildLeft$.MODULE$ : BuildRight$.MODULE$));
        original.copyTagsFrom(join);
        return original;
    }
}
