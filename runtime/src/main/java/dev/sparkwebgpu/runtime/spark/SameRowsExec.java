package dev.sparkwebgpu.runtime.spark;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/**
 * A node with the same columns and partitioning as its only child. The ordering is the child's too, unless a subclass
 * overrides it.
 */
public abstract class SameRowsExec extends JavaPlan {
    private static final long serialVersionUID = 1L;

    protected final SparkPlan child;

    protected SameRowsExec(SparkPlan child) {
        this.child = child;
    }

    @Override
    public final Seq<Attribute> output() {
        return child.output();
    }

    @Override
    public final Partitioning outputPartitioning() {
        return child.outputPartitioning();
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        return child.outputOrdering();
    }

    @Override
    public final Seq<SparkPlan> children() {
        return Scala.seq(List.of(child));
    }
}
