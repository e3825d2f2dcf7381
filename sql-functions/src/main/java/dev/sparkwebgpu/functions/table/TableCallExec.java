package dev.sparkwebgpu.functions.table;

import dev.sparkwebgpu.runtime.node.GatheredChild;
import dev.sparkwebgpu.runtime.spark.JavaPlan;
import dev.sparkwebgpu.runtime.spark.Memo;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.StageMetrics;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/**
 * The base of the table functions' plan nodes. A node reads rows or column batches from its child, and returns rows.
 */
public abstract class TableCallExec extends JavaPlan {
    private static final long serialVersionUID = 1L;

    /** The work of one task. */
    protected interface Task<T> extends Serializable {
        scala.collection.Iterator<T> run(TableInput input);
    }

    protected final Seq<Attribute> inputs;
    protected final Seq<Attribute> output;
    protected final SparkPlan child;
    private final Memo<StageMetrics> stageMetrics = new Memo<>();

    protected TableCallExec(Seq<Attribute> inputs, Seq<Attribute> output, SparkPlan child) {
        this.inputs = inputs;
        this.output = output;
        this.child = child;
    }

    protected final <T> RDD<T> mapInput(Task<T> task, ClassTag<T> resultTag) {
        List<ExprId> childColumns =
                Scala.list(child.output()).stream().map(Attribute::exprId).toList();
        List<Integer> ordinals = Scala.list(inputs).stream()
                .map(input -> childColumns.indexOf(input.exprId()))
                .toList();
        GatheredChild input = GatheredChild.of(child, false);
        GatheredChild.Gathering gathering = input.gathering();
        PartitionEvaluatorFactory<Object, T> factory = () -> (partition, iterators) -> task.run(
                new TableInput(gathering.of(Scala.asJava(iterators.head())).includingWideRows(), ordinals, partition));
        return input.elements().mapPartitionsWithEvaluator(factory, resultTag);
    }

    protected final StageMetrics stageMetrics() {
        return stageMetrics.get(() -> StageMetrics.create(sparkContext()));
    }

    @Override
    public final scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return stageMetrics().byName();
    }

    @Override
    public final Seq<Attribute> output() {
        return output;
    }

    @Override
    public final AttributeSet producedAttributes() {
        return outputSet();
    }

    @Override
    public final Seq<SparkPlan> children() {
        return Scala.seq(List.of(child));
    }
}
