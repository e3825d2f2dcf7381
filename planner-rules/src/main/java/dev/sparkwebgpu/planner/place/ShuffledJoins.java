package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.Scala;
import dev.sparkwebgpu.planner.translate.Chains;
import dev.sparkwebgpu.planner.translate.JoinTranslator;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import scala.collection.immutable.Seq;

/**
 * Puts each sort-merge and shuffled hash join in the one form that a stage takes: a hash join that keeps no order, under
 * a sort if something relies on that order. One that then stays with Spark is given its own form back.
 */
public final class ShuffledJoins {
    private static final TreeNodeTag<Form> ORIGINAL = new TreeNodeTag<>("webgpu.originalJoin");
    private static final TreeNodeTag<Boolean> UNDER_SORT = new TreeNodeTag<>("webgpu.underSort");

    private enum Form {
        MERGE,
        BUILD_LEFT,
        BUILD_RIGHT
    }

    /** Who relies on the order of an operator's output. */
    private enum Reliance {
        NOBODY,
        /** A sort in the query, which Spark leaves out of the plan if the rows are in its order already. */
        MAYBE_A_SORT,
        AN_OPERATOR
    }

    private ShuffledJoins() {}

    /** Plans nothing. It marks the joins under a sort, since that may leave no trace in the physical plan. */
    public static final class SortMarker extends SparkStrategy {
        @Override
        public Seq<SparkPlan> apply(LogicalPlan plan) {
            if (plan instanceof org.apache.spark.sql.catalyst.plans.logical.Sort) {
                mark(plan);
            }
            return Scala.seq(List.of());
        }

        private static void mark(LogicalPlan plan) {
            if (plan instanceof Join) {
                plan.setTagValue(UNDER_SORT, true);
            }
            if (!(plan instanceof org.apache.spark.sql.catalyst.plans.logical.Aggregate)) {
                Scala.list(plan.children()).forEach(SortMarker::mark);
            }
        }
    }

    static boolean isCandidate(SparkPlan plan) {
        return plan instanceof SortMergeJoinExec || plan instanceof ShuffledHashJoinExec;
    }

    static SparkPlan unified(SparkPlan plan) {
        return unified(plan, Reliance.MAYBE_A_SORT);
    }

    private static SparkPlan unified(SparkPlan plan, Reliance reliance) {
        if (FuseStages.isFinished(plan)) {
            return plan;
        }
        if (isCandidate(plan) && Reasons.of(plan).isEmpty()) {
            Optional<String> obstacle = Pins.reason(plan).or(() -> JoinTranslator.obstacle((BaseJoinExec) plan));
            if (obstacle.isEmpty()) {
                return asHashJoin(plan, reliance);
            }
            Reasons.set(plan, obstacle.get());
        }
        List<SparkPlan> children = Scala.list(plan.children());
        for (int index = 0; index < children.size(); index++) {
            children.set(
                    index,
                    unified(
                            children.get(index),
                            plan.requiredChildOrdering().apply(index).nonEmpty()
                                    ? Reliance.AN_OPERATOR
                                    : below(plan, reliance)));
        }
        return plan.withNewChildren(Scala.seq(children));
    }

    private static Reliance below(SparkPlan operator, Reliance reliance) {
        if (operator instanceof Exchange
                || operator instanceof SortExec
                || operator instanceof TakeOrderedAndProjectExec) {
            return Reliance.NOBODY;
        }
        return reliance == Reliance.NOBODY && !StageTranslator.isCandidate(operator) ? Reliance.MAYBE_A_SORT : reliance;
    }

    private static SparkPlan asHashJoin(SparkPlan plan, Reliance reliance) {
        ShuffledJoin join = (ShuffledJoin) plan;
        Form form = plan instanceof ShuffledHashJoinExec hashed
                ? (hashed.buildSide() instanceof BuildLeft$ ? Form.BUILD_LEFT : Form.BUILD_RIGHT)
                : Form.MERGE;
        // Only the streamed side can be preserved.
        boolean buildsLeft = join.joinType() instanceof InnerLike
                ? (form == Form.MERGE ? leftIsSmaller(plan) : form == Form.BUILD_LEFT)
                : join.joinType() instanceof RightOuter$;
        SparkPlan hashed = new ShuffledHashJoinExec(
                join.leftKeys(),
                join.rightKeys(),
                join.joinType(),
                buildsLeft ? BuildLeft$.MODULE$ : BuildRight$.MODULE$,
                join.condition(),
                input(join.left(), form),
                input(join.right(), form),
                join.isSkewJoin());
        hashed.copyTagsFrom(plan);
        hashed.setTagValue(ORIGINAL, form);
        boolean keepsOrder = reliance == Reliance.AN_OPERATOR
                || (reliance == Reliance.MAYBE_A_SORT
                        && plan.logicalLink()
                                .forall(logical -> !(logical instanceof Join)
                                        || logical.getTagValue(UNDER_SORT).isDefined()));
        return keepsOrder && plan.outputOrdering().nonEmpty()
                ? Sinks.unlessSorted(new SortExec(plan.outputOrdering(), false, hashed, 0))
                : hashed;
    }

    private static SparkPlan input(SparkPlan child, Form form) {
        return unified(
                form == Form.MERGE && child instanceof SortExec sort && !sort.global() ? sort.child() : child,
                Reliance.NOBODY);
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

    /** Spark's own form of a join, and any other operator as it is. */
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
