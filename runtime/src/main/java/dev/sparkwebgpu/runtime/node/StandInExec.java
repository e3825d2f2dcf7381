package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.runtime.spark.JavaPlan;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A node that replaces one of Spark's operators, and shows Catalyst the same output, partitioning and order. */
public abstract class StandInExec extends JavaPlan {
    private static final long serialVersionUID = 1L;

    protected final FusedOperators operator;
    protected final SparkPlan child;

    protected StandInExec(FusedOperators operator, SparkPlan child) {
        this.operator = operator;
        this.child = child;
    }

    protected abstract SparkPlan with(FusedOperators otherOperator, SparkPlan otherChild);

    @Override
    public Seq<Attribute> output() {
        return operator.top().output();
    }

    @Override
    public Partitioning outputPartitioning() {
        return operator.over(List.of(child)).outputPartitioning();
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        return operator.over(List.of(child)).outputOrdering();
    }

    @Override
    public Seq<SparkPlan> children() {
        return Scala.seq(List.of(child));
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return with(operator, children.head());
    }

    @Override
    public SparkPlan doCanonicalize() {
        return with(new FusedOperators(operator.top().canonicalized()), child.canonicalized());
    }

    @Override
    public scala.collection.Iterator<Object> stringArgs() {
        return Scala.<Object>seq(List.of(operator.top().simpleString(conf().maxToStringFields())))
                .iterator();
    }

    @Override
    protected List<Object> arguments() {
        return List.of(operator, child);
    }
}
