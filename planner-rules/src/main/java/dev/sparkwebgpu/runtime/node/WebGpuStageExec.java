package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.runtime.aggregate.AggregateWork;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.env.Settings;
import dev.sparkwebgpu.runtime.join.FullJoinOperator;
import dev.sparkwebgpu.runtime.join.TableSource;
import dev.sparkwebgpu.runtime.select.SelectOperator;
import dev.sparkwebgpu.runtime.shuffle.PartitionOperator;
import dev.sparkwebgpu.runtime.sort.SortWork;
import dev.sparkwebgpu.runtime.spark.BackgroundPreparation;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.JavaPlan;
import dev.sparkwebgpu.runtime.spark.Memo;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.Scan;
import dev.sparkwebgpu.runtime.task.ShuffleBlock;
import dev.sparkwebgpu.runtime.task.StageDetails;
import dev.sparkwebgpu.runtime.task.StageMetrics;
import dev.sparkwebgpu.runtime.task.StageWork;
import dev.sparkwebgpu.runtime.window.WindowWork;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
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
import org.apache.spark.sql.execution.ExplainUtils;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.collection.immutable.VectorMap;
import scala.jdk.javaapi.CollectionConverters;

/**
 * A run of Spark operators as one fused program. It reads its child's rows or columns, whichever that gives. It gives
 * Arrow vectors if all its columns are scalars, and otherwise rows, into which whole arrays are copied at once.
 */
public final class WebGpuStageExec extends JavaPlan {
    private static final long serialVersionUID = 1L;

    private static final String NAME = "WebGpuStage";
    private static final TreeNodeTag<Boolean> UNLIMITED = new TreeNodeTag<>("webgpu.unlimited");
    private static final TreeNodeTag<Boolean> FEEDS_SHUFFLE = new TreeNodeTag<>("webgpu.feedsShuffle");

    private final Seq<Expression> subqueries;
    private final FusedOperators operators;
    private final Seq<SparkPlan> children;
    private final boolean columnar;
    private final Memo<StageMetrics> stageMetrics = new Memo<>();
    private final Memo<StageDetails> stageDetails = new Memo<>();
    private final Memo<SparkPlan> replaced = new Memo<>();

    /**
     * Spark's rules make copies through this.
     *
     * @param subqueries those in the operators, here for those rules to find
     * @param children the input, then the build side of each join
     */
    public WebGpuStageExec(Seq<Expression> subqueries, FusedOperators operators, Seq<SparkPlan> children) {
        this.subqueries = subqueries;
        this.operators = operators.withSubqueries(Scala.list(subqueries));
        this.children = children;
        columnar = SparkTypes.areScalars(Chains.typesOf(operators.top()));
    }

    /** A stage of some operators, from the bottom up, whose build sides have been planned. */
    public static WebGpuStageExec of(List<SparkPlan> bottomUp, SparkPlan child) {
        FusedOperators operators = FusedOperators.of(bottomUp);
        List<SparkPlan> children = Stream.concat(Stream.of(child), FusedOperators.buildSides(bottomUp).stream())
                .toList();
        return new WebGpuStageExec(Scala.seq(operators.subqueries()), operators, Scala.seq(children));
    }

    public FusedOperators operators() {
        return operators;
    }

    public SparkPlan child() {
        return children.head();
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return columnar ? new ToRowsExec(this).execute() : run(InternalRow.class, this::computation);
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        return run(ColumnarBatch.class, this::computation);
    }

    /** The output for a shuffle, by hash or else by these ranges. The stage must end by ordering its batches for that. */
    public RDD<ShuffleBlock> scatter(int partitions, @Nullable Partitioner ranges) {
        return executeQuery(() -> run(ShuffleBlock.class, ready -> PartitionOperator.of(ready, partitions, ranges)));
    }

    /** Just the keys by which the stage orders its rows. */
    public RDD<InternalRow> sortKeys() {
        List<SparkPlan> chain = operators.bottomUpOver(Scala.list(children));
        SortRowsExec sort = (SortRowsExec) chain.remove(chain.size() - 1);
        chain.add(new ProjectExec(
                Scala.seq(Scala.list(sort.order()).stream()
                        .map(key -> Chains.alias(key.child(), "key", NamedExpression.newExprId()))
                        .toList()),
                Chains.below(sort)));
        return of(chain, child()).execute();
    }

    private StageWork.Computation computation(FusedOperators ready) {
        if (Chains.mustBeAlone(ready.top())) {
            return FullJoinOperator.of(ready, pass -> work(pass, SelectOperator.of(pass, beginsSmall())));
        }
        if (ready.startsWithWindow()) {
            return WindowWork.of(ready);
        }
        return ready.endsInAggregate()
                ? AggregateWork.of(ready)
                : ready.endsInSort() ? SortWork.of(ready) : SelectOperator.of(ready, beginsSmall());
    }

    /** Says that no limit lies above this stage. */
    public void markUnlimited() {
        setTagValue(UNLIMITED, true);
    }

    /** Says that a shuffle above this stage hides how its rows are partitioned. */
    public void markFeedsShuffle() {
        setTagValue(FEEDS_SHUFFLE, true);
    }

    /** A caller can also stop early with no limit in the plan, and other operators' rows may be slow to come. */
    private boolean beginsSmall() {
        return getTagValue(UNLIMITED).isEmpty()
                || !(Scan.readsStored(child()) || WebGpuPassExec.givesOurBatches(child()));
    }

    private <T> RDD<T> run(Class<T> unit, Function<FusedOperators, StageWork.Computation> computation) {
        FusedOperators ready = operators.withBroadcasts(Scala.list(children));
        ready.runSubqueries();
        Supplier<StageWork.Computation> prepared = BackgroundPreparation.start(() -> computation.apply(ready));
        Scan<?> input = Chains.mustBeAlone(ready.top()) || ready.startsWithWindow()
                ? Scan.onHost(child())
                : Scan.of(child(), getTagValue(FEEDS_SHUFFLE).isDefined());
        Scan<?> table = ready.startsWithShuffledJoin() ? Scan.onHost(children.apply(1)) : null;
        return input.run(work(ready, prepared.get()), table, Scala.tag(unit));
    }

    private StageWork work(FusedOperators ready, StageWork.Computation computation) {
        return new StageWork(
                computation,
                Settings.of(conf()),
                Chains.typesOf(Chains.below(ready.bottomUp().get(0))),
                ready.joins().stream().map(TableSource::of).toList(),
                Chains.typesOf(this),
                columnar,
                stageMetrics(),
                stageDetails());
    }

    private SparkPlan replaced() {
        return replaced.get(() -> operators.over(Scala.list(children)));
    }

    private StageMetrics stageMetrics() {
        return stageMetrics.get(() -> StageMetrics.create(sparkContext()));
    }

    private StageDetails stageDetails() {
        return stageDetails.get(() -> StageDetails.create(sparkContext()));
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        // In the order in which the UI is to show them.
        Map<String, SQLMetric> all =
                new LinkedHashMap<>(CollectionConverters.asJava(stageMetrics().byName()));
        all.putAll(stageDetails().byName());
        return VectorMap.from(CollectionConverters.asScala(all));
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
        boolean losesOrder =
                operators.endsInAggregate() || (operators.startsWithShuffledJoin() && !operators.endsInSort());
        return losesOrder ? Scala.seq(List.of()) : replaced().outputOrdering();
    }

    @Override
    public Seq<SparkPlan> children() {
        return children;
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> newChildren) {
        return new WebGpuStageExec(subqueries, operators, newChildren.toList());
    }

    @Override
    public SparkPlan doCanonicalize() {
        return new WebGpuStageExec(
                Scala.seq(List.of()),
                new FusedOperators(operators.top().canonicalized()),
                Scala.seq(Scala.list(children).stream()
                        .map(SparkPlan::canonicalized)
                        .toList()));
    }

    /** Spark's UI and its formatted EXPLAIN show little more of a node than this. */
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
        return List.of(subqueries, operators, children);
    }
}
