package dev.sparkwebgpu.planner.exec;

import dev.sparkwebgpu.planner.Scala;
import dev.sparkwebgpu.planner.Settings;
import dev.sparkwebgpu.planner.column.SparkTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * A run of Spark operators as one fused program. It reads its child's rows or columns, whichever that gives. It gives
 * Arrow vectors if all its columns are scalars, and otherwise rows, into which whole arrays are copied at once.
 */
public final class WebGpuStageExec extends JavaPlan {
    private static final long serialVersionUID = 1L;

    private final Seq<Expression> subqueries;
    private final FusedOperators operators;
    private final SparkPlan child;
    private final boolean columnar;
    private final Memo<StageMetrics> stageMetrics = new Memo<>();
    private final Memo<StageDetails> stageDetails = new Memo<>();
    private final Memo<SparkPlan> replaced = new Memo<>();

    /** @param subqueries those in the operators, here for Spark's rules to find */
    public WebGpuStageExec(Seq<Expression> subqueries, FusedOperators operators, SparkPlan child) {
        this.subqueries = subqueries;
        this.operators = operators.withSubqueries(Scala.list(subqueries));
        this.child = child;
        columnar = typesOf(operators.top()).stream()
                .allMatch(type -> SparkTypes.scalar(type).isPresent());
    }

    public static WebGpuStageExec of(FusedOperators operators, SparkPlan child) {
        return new WebGpuStageExec(Scala.seq(operators.subqueries()), operators, child);
    }

    public FusedOperators operators() {
        return operators;
    }

    public SparkPlan child() {
        return child;
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return columnar ? new ColumnarToRowExec(this).execute() : run(InternalRow.class);
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        return run(ColumnarBatch.class);
    }

    private <T> RDD<T> run(Class<T> unit) {
        operators.runSubqueries();
        StageWork work = new StageWork(
                operators.endsInAggregate() ? AggregateWork.of(operators) : SelectWork.of(operators),
                Settings.of(conf()),
                typesOf(child),
                typesOf(this),
                columnar,
                stageMetrics(),
                stageDetails());
        return StageInputs.of(child, typesOf(child)).run(work, Scala.tag(unit));
    }

    private static List<DataType> typesOf(SparkPlan plan) {
        return Scala.list(plan.output()).stream().map(Attribute::dataType).toList();
    }

    private StageMetrics stageMetrics() {
        return stageMetrics.get(() -> StageMetrics.create(sparkContext()));
    }

    private StageDetails stageDetails() {
        return stageDetails.get(() -> StageDetails.create(sparkContext()));
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        Map<String, SQLMetric> all = new HashMap<>(stageDetails().byName());
        all.putAll(CollectionConverters.asJava(stageMetrics().byName()));
        return Scala.map(all);
    }

    @Override
    public boolean supportsColumnar() {
        return columnar;
    }

    @Override
    public Seq<Attribute> output() {
        return operators.top().output();
    }

    @Override
    public Partitioning outputPartitioning() {
        return replaced.get(() -> operators.over(child)).outputPartitioning();
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        return operators.endsInAggregate()
                ? Scala.seq(List.of())
                : replaced.get(() -> operators.over(child)).outputOrdering();
    }

    @Override
    public Seq<SparkPlan> children() {
        return Scala.seq(List.of(child));
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new WebGpuStageExec(subqueries, operators, children.head());
    }

    @Override
    public SparkPlan doCanonicalize() {
        return new WebGpuStageExec(
                Scala.seq(List.of()), new FusedOperators(operators.top().canonicalized()), child.canonicalized());
    }

    @Override
    public scala.collection.Iterator<Object> stringArgs() {
        List<SparkPlan> topDown = new ArrayList<>(operators.bottomUp());
        Collections.reverse(topDown);
        String text = topDown.stream()
                .map(operator -> operator.simpleString(conf().maxToStringFields()))
                .collect(Collectors.joining(" <- "));
        return Scala.<Object>seq(List.of(text)).iterator();
    }

    @Override
    protected List<Object> arguments() {
        return List.of(subqueries, operators, child);
    }
}
