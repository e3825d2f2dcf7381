package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.JavaPlan;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * The last operator of a stage beneath an aggregate of which some functions have no kernel. It passes its rows on, and
 * then adds a row for each group with what Spark's own aggregate gives for those functions. It never runs by itself.
 */
public final class HostAggregateExec extends JavaPlan {
    private static final long serialVersionUID = 1L;

    private final Seq<NamedExpression> passed;
    private final FusedOperators onHost;
    private final SparkPlan child;

    /**
     * @param passed the output for a row of the child
     * @param onHost gives the rows for the groups. It reads columns of the child and of {@code passed}
     */
    public HostAggregateExec(Seq<NamedExpression> passed, FusedOperators onHost, SparkPlan child) {
        this.passed = passed;
        this.onHost = onHost;
        this.child = child;
    }

    public FusedOperators onHost() {
        return onHost;
    }

    public List<Attribute> hostInput() {
        return Scala.list(Chains.below(onHost.bottomUp().get(0)).output());
    }

    /** The output for the child's rows, followed by the other columns that the host reads. */
    public ProjectExec projection() {
        List<NamedExpression> columns = Scala.list(passed);
        hostInput().stream().filter(column -> !outputSet().contains(column)).forEach(columns::add);
        return new ProjectExec(Scala.seq(columns), child);
    }

    /** The names of the functions that the host computes. */
    public String functions() {
        return Scala.list(((BaseAggregateExec) onHost.top().children().head()).aggregateExpressions()).stream()
                .map(call -> call.aggregateFunction().prettyName())
                .distinct()
                .collect(Collectors.joining(", "));
    }

    @Override
    public Seq<Attribute> output() {
        return Scala.seq(Scala.list(passed).stream()
                .map(column -> column.toAttribute().withNullability(true))
                .toList());
    }

    @Override
    public Partitioning outputPartitioning() {
        return child.outputPartitioning();
    }

    @Override
    public Seq<SparkPlan> children() {
        return Scala.seq(List.of(child));
    }

    @Override
    public RDD<InternalRow> doExecute() {
        throw new IllegalStateException(nodeName() + " is outside a stage");
    }

    @Override
    public scala.collection.Iterator<Object> stringArgs() {
        return Scala.<Object>seq(List.of(functions())).iterator();
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new HostAggregateExec(passed, onHost, children.head());
    }

    @Override
    protected List<Object> arguments() {
        return List.of(passed, onHost, child);
    }
}
