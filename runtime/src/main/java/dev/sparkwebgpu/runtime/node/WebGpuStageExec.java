package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.env.Settings;
import dev.sparkwebgpu.runtime.shuffle.PartitionOperator;
import dev.sparkwebgpu.runtime.spark.BackgroundPreparation;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.JavaPlan;
import dev.sparkwebgpu.runtime.spark.Memo;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.CompiledStage;
import dev.sparkwebgpu.runtime.task.Scan;
import dev.sparkwebgpu.runtime.task.ShuffleBlock;
import dev.sparkwebgpu.runtime.task.StageDetails;
import dev.sparkwebgpu.runtime.task.StageMetrics;
import dev.sparkwebgpu.runtime.task.StageWork;
import dev.sparkwebgpu.runtime.write.WriteOperator;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.Partitioner;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.execution.ExplainUtils;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.datasources.WriteFilesSpec;
import org.apache.spark.sql.execution.joins.CartesianProductExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.python.ArrowEvalPythonExec;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A stage: a chain of Spark operators that runs as one program. It reads rows or columns from its child. It outputs
 * Arrow vectors if all its columns are scalars. Otherwise it outputs rows, because an array can be copied into a row
 * at once.
 */
public final class WebGpuStageExec extends JavaPlan {
    private static final long serialVersionUID = 1L;

    private static final String NAME = "WebGpuStage";
    private static final TreeNodeTag<Boolean> EARLY = new TreeNodeTag<>("webgpu.early");
    private static final TreeNodeTag<Boolean> UNLIMITED = new TreeNodeTag<>("webgpu.unlimited");
    private static final TreeNodeTag<Boolean> FEEDS_SHUFFLE = new TreeNodeTag<>("webgpu.feedsShuffle");
    private static final TreeNodeTag<Boolean> FEEDS_WRITE = new TreeNodeTag<>("webgpu.feedsWrite");

    private final Seq<Expression> subqueries;
    private final FusedOperators operators;
    private final StageCompiler compiler;
    private final Seq<SparkPlan> children;
    private final boolean columnar;
    private final Memo<StageMetrics> stageMetrics = new Memo<>();
    private final Memo<StageDetails> stageDetails = new Memo<>();
    private final Memo<SparkPlan> replaced = new Memo<>();

    /**
     * Spark's rules call this constructor to copy the node.
     *
     * @param subqueries the subqueries in the operators, listed here so that Spark's rules find them
     * @param children the input, then the build side of each join
     */
    public WebGpuStageExec(
            Seq<Expression> subqueries, FusedOperators operators, StageCompiler compiler, Seq<SparkPlan> children) {
        this.compiler = compiler;
        this.subqueries = subqueries;
        this.operators = operators.withSubqueries(Scala.list(subqueries));
        this.children = children;
        columnar = !writes() && SparkTypes.areScalars(Chains.typesOf(operators.top()));
    }

    /** A stage of some operators, from the bottom up, whose build sides have been planned. */
    public static WebGpuStageExec of(List<SparkPlan> bottomUp, StageCompiler compiler, SparkPlan child) {
        FusedOperators operators = FusedOperators.of(bottomUp);
        List<SparkPlan> children = Stream.concat(Stream.of(child), FusedOperators.buildSides(bottomUp).stream())
                .toList();
        return new WebGpuStageExec(Scala.seq(operators.subqueries()), operators, compiler, Scala.seq(children));
    }

    private boolean writes() {
        return operators.top() instanceof WriteFilesExec;
    }

    public FusedOperators operators() {
        return operators;
    }

    public StageCompiler compiler() {
        return compiler;
    }

    public SparkPlan child() {
        return children.head();
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return columnar
                ? new ToRowsExec(this).execute()
                : run(InternalRow.class, StageOutputs::toRows, UnaryOperator.identity());
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        return run(ColumnarBatch.class, StageOutputs::toBatches, UnaryOperator.identity());
    }

    /** Returns the output for a stage directly above, which takes batches of any types without rows. */
    RDD<Object> forNextStage(boolean mayBeHeld) {
        StageWork.Reader stage =
                getTagValue(FEEDS_WRITE).isDefined() ? StageWork.Reader.WRITING_STAGE : StageWork.Reader.STAGE;
        return executeQuery(() -> run(
                Object.class,
                StageOutputs::toNextStage,
                UnaryOperator.identity(),
                mayBeHeld ? stage : StageWork.Reader.HOST));
    }

    /** Returns the blocks for a shuffle by hash, or else by these ranges. The stage must end by ordering its batches for that. */
    RDD<ShuffleBlock> shuffleBlocks(int partitions, @Nullable Partitioner ranges) {
        return executeQuery(() -> run(
                ShuffleBlock.class,
                StageOutputs::toBlocks,
                stage -> new CompiledStage(
                        stage.input(),
                        ((PartitionOperator.Ordering) stage.operator()).into(partitions, ranges),
                        stage.hostExpressions())));
    }

    /** Returns the result of each task of a stage that writes. */
    RDD<WriterCommitMessage> write(WriteFilesSpec write) {
        child().setTagValue(FEEDS_WRITE, true);
        return executeQuery(() -> run(
                WriterCommitMessage.class,
                StageOutputs::toCommitMessage,
                stage -> new CompiledStage(
                        stage.input(),
                        ((WriteOperator.Planned) stage.operator()).into(write),
                        stage.hostExpressions())));
    }

    /** Returns a stage that gives only the keys by which this one orders its rows, for a range shuffle to sample. */
    WebGpuStageExec sortKeys() {
        List<SparkPlan> chain = operators.bottomUpOver(Scala.list(children));
        SortRowsExec sort = (SortRowsExec) chain.remove(chain.size() - 1);
        chain.add(new ProjectExec(
                Scala.seq(Scala.list(sort.order()).stream()
                        .map(key -> Chains.alias(key.child(), "key", NamedExpression.newExprId()))
                        .toList()),
                Chains.below(sort)));
        WebGpuStageExec keys = of(chain, compiler.ofSelect(), child());
        // The sample reads all rows, and may merge the scan's partitions wherever this stage may.
        keys.markUnlimited();
        if (getTagValue(FEEDS_SHUFFLE).isDefined()) {
            keys.markFeedsShuffle();
        }
        return keys;
    }

    /** Says that this stage will be planned again before it runs. */
    public void markEarly() {
        setTagValue(EARLY, true);
    }

    /** Says that no limit lies above this stage. */
    public void markUnlimited() {
        setTagValue(UNLIMITED, true);
    }

    /** Says that a shuffle above this stage hides how its rows are partitioned. */
    public void markFeedsShuffle() {
        setTagValue(FEEDS_SHUFFLE, true);
    }

    /** A stage begins with small batches under a limit. It also does over Spark's rows, which may be slow to come. */
    private boolean beginsSmall() {
        return getTagValue(UNLIMITED).isEmpty()
                || !(ScanFormats.decodeOnDevice(child()) || WebGpuPassExec.givesOurBatches(child()));
    }

    private <T> RDD<T> run(
            Class<T> element, StageOutputs.Conversion<T> conversion, UnaryOperator<CompiledStage> finish) {
        return run(element, conversion, finish, StageWork.Reader.HOST);
    }

    private <T> RDD<T> run(
            Class<T> element,
            StageOutputs.Conversion<T> conversion,
            UnaryOperator<CompiledStage> finish,
            StageWork.Reader reader) {
        FusedOperators ready = operators.withBroadcasts(Scala.list(children));
        ready.runSubqueries();
        Supplier<CompiledStage> compiled = BackgroundPreparation.start(() -> compiler.compile(ready));
        Scan<?> streamed = ScanFormats.find(child(), compiler.readsOnHost(ready))
                .prepare(child(), getTagValue(FEEDS_SHUFFLE).isDefined());
        Scan<?> table = ready.startsWithShuffledJoin()
                ? ScanFormats.find(children.apply(1), true).prepare(children.apply(1), false)
                : null;
        StageWork work = new StageWork(
                finish.apply(compiled.get()),
                Settings.of(conf()),
                Chains.typesOf(this),
                beginsSmall(),
                reader,
                stageMetrics(),
                stageDetails(),
                pythonMetrics());
        return StageRdds.of(
                work,
                writes() ? streamed.withSomePartition() : streamed,
                table,
                ready.bottomUp().get(0) instanceof CartesianProductExec,
                conversion,
                Scala.tag(element));
    }

    private SparkPlan replaced() {
        return replaced.get(() -> operators.over(Scala.list(children)));
    }

    private StageMetrics stageMetrics() {
        return stageMetrics.get(() -> StageMetrics.create(sparkContext()));
    }

    private scala.collection.immutable.Map<String, SQLMetric> pythonMetrics() {
        return operators.top() instanceof ArrowEvalPythonExec udfs ? udfs.pythonMetrics() : Scala.map(Map.of());
    }

    private StageDetails stageDetails() {
        return stageDetails.get(() -> StageDetails.create(sparkContext()));
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        // The UI shows the metrics in the order of this map.
        Map<String, SQLMetric> all =
                new LinkedHashMap<>(Scala.asJava(stageMetrics().byName()));
        all.putAll(stageDetails().byName());
        all.putAll(Scala.asJava(pythonMetrics()));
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
        return replaced().outputPartitioning();
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        boolean losesOrder = operators.top() instanceof BaseAggregateExec
                || (operators.startsWithShuffledJoin() && !(operators.top() instanceof SortRowsExec));
        return losesOrder ? Scala.seq(List.of()) : replaced().outputOrdering();
    }

    @Override
    public Seq<SparkPlan> children() {
        return children;
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> newChildren) {
        return new WebGpuStageExec(subqueries, operators, compiler, newChildren.toList());
    }

    /**
     * An early stage equals the operators that it replaces. Adaptive execution drops dynamic pruning unless a subquery
     * equals a join's table, and those two may be placed differently.
     */
    @Override
    public SparkPlan doCanonicalize() {
        if (getTagValue(EARLY).isDefined()) {
            return replaced().canonicalized();
        }
        return new WebGpuStageExec(
                Scala.seq(List.of()),
                new FusedOperators(operators.top().canonicalized()),
                compiler,
                Scala.seq(Scala.list(children).stream()
                        .map(SparkPlan::canonicalized)
                        .toList()));
    }

    /** The name lists the operators, since Spark's UI and its formatted EXPLAIN show little else of a node. */
    @Override
    public String nodeName() {
        return NAME + topDown().map(SparkPlan::nodeName).collect(Collectors.joining(" <- ", " (", ")"));
    }

    @Override
    public String simpleString(int maxFields) {
        return NAME + " " + argString(maxFields);
    }

    @Override
    public String verboseStringWithOperatorId() {
        return "\n" + formattedNodeName() + "\n" + ExplainUtils.generateFieldString("Output", output()) + "\n"
                + topDown()
                        .map(operator -> operator.simpleString(conf().maxToStringFields()) + "\n")
                        .collect(Collectors.joining());
    }

    private Stream<SparkPlan> topDown() {
        List<SparkPlan> topDown = operators.bottomUp();
        Collections.reverse(topDown);
        return topDown.stream();
    }

    @Override
    public scala.collection.Iterator<Object> stringArgs() {
        String text = topDown()
                .map(operator -> operator.simpleString(conf().maxToStringFields()))
                .collect(Collectors.joining(" <- "));
        return Scala.<Object>seq(List.of(text)).iterator();
    }

    @Override
    protected List<Object> arguments() {
        return List.of(subqueries, operators, compiler, children);
    }
}
