package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.functions.table.TableCallExec;
import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.planner.translate.Aggregation;
import dev.sparkwebgpu.planner.translate.PossibleErrors;
import dev.sparkwebgpu.runtime.node.BloomFilterExec;
import dev.sparkwebgpu.runtime.node.SortRowsExec;
import dev.sparkwebgpu.runtime.node.ToRowsExec;
import dev.sparkwebgpu.runtime.node.WebGpuBroadcastExec;
import dev.sparkwebgpu.runtime.node.WebGpuExchangeExec;
import dev.sparkwebgpu.runtime.node.WebGpuPassExec;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.SparkVersion;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.TableCacheQueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanLike;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.python.ArrowEvalPythonExec;

/** Fuses stages before Spark adds conversions between rows and columns, then takes out those that feed our nodes. */
public final class StageRules extends ColumnarRule {

    private final SparkSession session;

    public StageRules(SparkSession session) {
        this.session = session;
    }

    @Override
    public Rule<SparkPlan> preColumnarTransitions() {
        return new Rule<>() {
            @Override
            public SparkPlan apply(SparkPlan plan) {
                SparkPlan placed = Unions.guarded(FuseStages.last(session).apply(plan))
                        .transformUp(Scala.everywhere(BloomFilterExec::replacing))
                        .transformUp(Scala.everywhere(StageRules::withRowsForPython));
                if (!plan.exists(LimitExec.class::isInstance)) {
                    FuseStages.stagesOf(placed).forEach(WebGpuStageExec::markUnlimited);
                }
                markShuffled(placed, false);
                return placed;
            }
        };
    }

    /** Spark would hand each of our batches to Python whole, however large. A projection in between makes it cut its own. */
    private static SparkPlan withRowsForPython(SparkPlan plan) {
        if (!SparkVersion.PYTHON_UDFS_READ_BATCHES || !(plan instanceof ArrowEvalPythonExec udfs)) {
            return plan;
        }
        SparkPlan child = udfs.child();
        boolean isCache = child instanceof InMemoryTableScanLike || child instanceof TableCacheQueryStageExec;
        if (!child.supportsColumnar() || !(isCache || WebGpuPassExec.givesOurBatches(child))) {
            return plan;
        }
        return Chains.over(
                udfs, Reasons.leave(new ProjectExec(Scala.seq(Scala.list(child.output())), child), Reasons.IDLE));
    }

    /** Marks the stages whose scans may merge Spark's partitions: those from which all operators up to a shuffle allow it. */
    private static void markShuffled(SparkPlan plan, boolean feedsShuffle) {
        boolean passesOn = feedsShuffle
                && (plan instanceof BloomFilterExec
                        || (plan instanceof WebGpuStageExec stage
                                && stage.operators().bottomUp().stream().allMatch(StageRules::allowsMerging)));
        if (passesOn && plan instanceof WebGpuStageExec stage) {
            stage.markFeedsShuffle();
        }
        boolean hidesPartitions = plan instanceof ShuffleExchangeLike
                && !(plan.outputPartitioning() instanceof RoundRobinPartitioning)
                && !OrderSensitiveOperators.relianceOn(plan).partitions();
        Scala.list(plan.children()).forEach(child -> markShuffled(child, hidesPartitions || passesOn));
    }

    /** Whether an operator over two partitions end to end leads to the same result as over each by itself. */
    private static boolean allowsMerging(SparkPlan operator) {
        // A user's function can ask its task for the number of the partition.
        if (operator.expressions().exists(tree -> tree.exists(UserDefinedExpression.class::isInstance))) {
            return false;
        }
        if (operator instanceof SortRowsExec sort) {
            return sort.isFinishedAfterShuffle();
        }
        return Aggregation.isCandidate(operator)
                ? new Aggregation(operator).isPartial()
                        && !operator.expressions().exists(tree -> tree.exists(PossibleErrors::mayOverflow))
                : OperatorRules.streams(operator);
    }

    @Override
    public Rule<SparkPlan> postColumnarTransitions() {
        return new Rule<>() {
            @Override
            public SparkPlan apply(SparkPlan plan) {
                SparkPlan direct = plan.transformUp(Scala.everywhere(StageRules::withConversionsMended));
                // Adaptive execution wants an exchange back for an exchange.
                return direct instanceof ColumnarToRowExec rows && rows.child() instanceof WebGpuExchangeExec
                        ? rows.child()
                        : withOwnConversions(direct).transformUp(Scala.everywhere(PackedBroadcasts::replacing));
            }
        };
    }

    /** Beneath an operator that generates code, Spark's conversion is part of that code and makes no rows. */
    private static SparkPlan withOwnConversions(SparkPlan plan) {
        return ownConversion(plan.transformUp(
                Scala.everywhere(node -> node instanceof CodegenSupport generator && generator.supportCodegen()
                        ? node
                        : node.mapChildren(StageRules::ownConversion))));
    }

    private static SparkPlan ownConversion(SparkPlan plan) {
        return plan instanceof ColumnarToRowExec && WebGpuPassExec.givesOurBatches(Chains.below(plan))
                ? new ToRowsExec(Chains.below(plan))
                : plan;
    }

    private static SparkPlan withConversionsMended(SparkPlan plan) {
        // A query stage's canonical form is that of Spark's own exchange, and Spark 4.0 asserts that even this gives
        // batches.
        if (SparkVersion.CANONICAL_CHILD_MUST_BE_COLUMNAR
                && plan instanceof ColumnarToRowExec rows
                && !rows.child().canonicalized().supportsColumnar()) {
            SparkPlan passed =
                    WebGpuPassExec.replacing(new ProjectExec(Scala.seq(Scala.list(rows.output())), rows.child()));
            return passed.supportsColumnar() ? Chains.over(rows, passed) : rows;
        }
        if (plan instanceof WebGpuStageExec
                || plan instanceof WebGpuExchangeExec
                || plan instanceof WebGpuBroadcastExec
                || plan instanceof TableCallExec) {
            return plan.mapChildren(child -> child instanceof RowToColumnarExec || child instanceof ColumnarToRowExec
                    ? child.children().head()
                    : child);
        }
        return plan;
    }
}
