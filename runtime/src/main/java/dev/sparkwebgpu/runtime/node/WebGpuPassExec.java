package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.runtime.column.ClosingBatchIterator;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.column.ResultVector;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.JavaPlan;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.BaseLimitExec;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.GlobalLimitExec;
import org.apache.spark.sql.execution.LocalLimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;

/** A limit, a coalesce or a choice of columns, which passes batches of scalars on with no kernel and no rows. */
public final class WebGpuPassExec extends StandInExec {
    private static final long serialVersionUID = 1L;

    public WebGpuPassExec(FusedOperators operator, SparkPlan child) {
        super(operator, child);
    }

    /**
     * Returns a node that passes batches on in place of an operator, or the operator itself if that is not possible.
     */
    public static SparkPlan replacing(SparkPlan operator) {
        boolean passes = operator instanceof LocalLimitExec
                || operator instanceof GlobalLimitExec
                || operator instanceof CoalesceExec
                || (operator instanceof ProjectExec project
                        && project.projectList().forall(column -> source(column) instanceof Attribute));
        return passes && givesOurBatches(Chains.below(operator))
                ? new WebGpuPassExec(FusedOperators.of(List.of(operator)), Chains.below(operator))
                : operator;
    }

    /** Whether an operator gives Arrow vectors that come from one of our nodes. */
    public static boolean givesOurBatches(SparkPlan plan) {
        if (plan instanceof ShuffleQueryStageExec stage) {
            return stage.shuffle() instanceof WebGpuExchangeExec && stage.supportsColumnar();
        }
        return plan.supportsColumnar()
                && SparkTypes.areScalars(Chains.typesOf(plan))
                && (plan instanceof JavaPlan
                        || plan instanceof WebGpuExchangeExec
                        || plan.children().exists(WebGpuPassExec::givesOurBatches));
    }

    private static Object source(NamedExpression column) {
        return column instanceof Alias alias ? alias.child() : column;
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        RDD<ColumnarBatch> input = child.executeColumnar();
        if (operator.top() instanceof CoalesceExec coalesce) {
            // A parent may count on a single partition being there.
            return input.getNumPartitions() == 0 && coalesce.numPartitions() == 1
                    ? sparkContext().parallelize(Scala.<ColumnarBatch>seq(List.of()), 1, Scala.tag(ColumnarBatch.class))
                    : input.coalesce(coalesce.numPartitions(), false, Option.empty(), null);
        }
        return operator.top() instanceof ProjectExec project
                ? picked(input, project)
                : limited(input, (BaseLimitExec) operator.top());
    }

    private RDD<ColumnarBatch> picked(RDD<ColumnarBatch> input, ProjectExec project) {
        List<ExprId> ids = Scala.list(project.child().output()).stream()
                .map(Attribute::exprId)
                .toList();
        List<Integer> ordinals = Scala.list(project.projectList()).stream()
                .map(column -> ids.indexOf(((Attribute) source(column)).exprId()))
                .toList();
        return Scala.mapPartitions(
                input,
                ColumnarBatch.class,
                (partition, batches) -> Scala.mapped(
                        batches,
                        batch -> new ColumnarBatch(
                                ordinals.stream().map(batch::column).toArray(ColumnVector[]::new), batch.numRows())));
    }

    private RDD<ColumnarBatch> limited(RDD<ColumnarBatch> input, BaseLimitExec limit) {
        List<DataType> types = Chains.typesOf(this);
        int offset = limit instanceof GlobalLimitExec global ? global.offset() : 0;
        long rows = limit.limit() < 0 ? Long.MAX_VALUE : limit.limit() - offset;
        return Scala.mapPartitions(input, ColumnarBatch.class, (partition, batches) -> {
            Gatherer gatherer = Gatherer.ofBatches(types, batches).includingWideRows();
            gatherer.skip(offset);
            AtomicLong left = new AtomicLong(rows);
            return Scala.mapped(
                    ClosingBatchIterator.batches(
                            gatherer,
                            () -> left.get() <= 0
                                    ? null
                                    : gatherer.nextOnHost(new BatchSize(
                                            (int) Math.min(left.get(), Integer.MAX_VALUE), HostMemory.PASSING_BYTES))),
                    batch -> {
                        left.addAndGet(-batch.rows());
                        return ResultVector.view(batch, types);
                    });
        });
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return new ToRowsExec(this).execute();
    }

    @Override
    public boolean supportsColumnar() {
        return true;
    }

    @Override
    protected SparkPlan with(FusedOperators otherOperator, SparkPlan otherChild) {
        return new WebGpuPassExec(otherOperator, otherChild);
    }
}
