package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.SparkVersion;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;

/**
 * From 4.1 on, Spark unites children that are partitioned alike partition by partition, and its plans rely on that. Before
 * 4.1.4 and 4.2.1 it does so only for rows: batches are put end to end, and an aggregate or join above gives wrong answers.
 */
final class Unions {

    private Unions() {}

    /** Makes each such union read rows, and also those of {@link SampledUnions} that must. */
    static SparkPlan guarded(SparkPlan plan) {
        // A plan with nothing for a stage to do has no marks yet.
        Scala.list(plan.map(node -> node)).forEach(SampledUnions::markBeneath);
        return plan.transformUp(Scala.everywhere(node -> node instanceof UnionExec && node.supportsColumnar()
                ? reasonForRows(node).map(reason -> withRows(node, reason)).orElse(node)
                : node));
    }

    private static Optional<String> reasonForRows(SparkPlan union) {
        return SparkVersion.UNITES_PARTITIONS_ONLY_FOR_ROWS
                        && !(union.outputPartitioning() instanceof UnknownPartitioning)
                ? Optional.of("this version of Spark keeps a union's partitions only for rows")
                : SampledUnions.reason(union).filter(reason -> SampledUnions.needsRows(union));
    }

    /** One child that has no batches is enough. */
    private static SparkPlan withRows(SparkPlan union, String reason) {
        List<SparkPlan> children = Scala.list(union.children());
        SparkPlan first = children.get(0);
        children.set(0, Reasons.leave(new ProjectExec(Scala.seq(Scala.list(first.output())), first), reason));
        return union.withNewChildren(Scala.seq(children));
    }
}
