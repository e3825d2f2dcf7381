package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.SparkVersion;
import java.util.List;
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

    /** Makes each such union read rows, by giving it one child that has no batches. */
    static SparkPlan guarded(SparkPlan plan) {
        return !SparkVersion.UNITES_PARTITIONS_ONLY_FOR_ROWS
                ? plan
                : plan.transformUp(Scala.everywhere(node -> {
                    if (!(node instanceof UnionExec)
                            || node.outputPartitioning() instanceof UnknownPartitioning
                            || !node.supportsColumnar()) {
                        return node;
                    }
                    List<SparkPlan> children = Scala.list(node.children());
                    SparkPlan first = children.get(0);
                    children.set(
                            0,
                            Reasons.leave(
                                    new ProjectExec(Scala.seq(Scala.list(first.output())), first),
                                    "this version of Spark keeps a union's partitions only for rows"));
                    return node.withNewChildren(Scala.seq(children));
                }));
    }
}
