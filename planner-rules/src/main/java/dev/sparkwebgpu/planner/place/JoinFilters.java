package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.runtime.env.Settings;
import dev.sparkwebgpu.runtime.node.BloomFilterExec;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.PlanApi;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.catalyst.expressions.aggregate.BloomFilterAggregate;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.plans.logical.Tail;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ExecSubqueryExpression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;

/**
 * Before a shuffled join, drops the rows of a large table whose keys a filtered table lacks. That table is on the other
 * side, or is small and joined later. A Bloom filter is nearly free on the device, and a shuffle is not, so this pays for
 * far more joins than Spark's own rule takes.
 */
public final class JoinFilters extends Rule<LogicalPlan> {
    // Every core waits while a filter is made, for about as long as it would take to shuffle this much of a file.
    private static final long LEAST_BYTES_PER_SLOT = 256L << 20;
    // A table of up to this size is read within the time that any job takes, so its filter costs a shorter wait.
    private static final long MOST_SMALL_BYTES = 16L << 20;
    private static final long LEAST_BYTES_PER_SLOT_IF_SMALL = 48L << 20;
    private static final int MOST_FILTERS = 3;
    private static final int LEAST_RATIO = 3;
    // A shuffle within one process is only a write to the page cache, so a second scan pays only if it is much smaller.
    private static final int LEAST_LOCAL_RATIO = 8;
    // This is about a bit for each row before the table's own filter, and so several for each that it keeps.
    private static final long BYTES_PER_BIT = 32;
    private static final long BITS_PER_KEY = 4;
    private static final long FEWEST_BITS = 1 << 16;
    // Limits a filter's size, because one task merges the filters of all tasks, and every batch carries the result to
    // the device.
    private static final long MOST_BITS = 1 << 25;
    private static final long MOST_SOURCE_BYTES = 2 * MOST_BITS * BYTES_PER_BIT;

    private static final String KEYS = "webgpu_join_keys";

    private final SparkSession session;

    public JoinFilters(SparkSession session) {
        this.session = session;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        // A subquery is optimized without the operators above it, so nothing can be proved about them.
        if (plan instanceof Subquery
                || !conf().runtimeFilterBloomFilterEnabled()
                || !plan.exists(Join.class::isInstance)
                || plan.exists(RowPositions::areUsedBy)
                || RowPositions.outliveQuery()) {
            return plan;
        }
        return withFilters(plan, false);
    }

    /** Adaptive execution makes other partitions of a smaller shuffle, and may choose a join with another order. */
    private LogicalPlan withFilters(LogicalPlan plan, boolean orderDecides) {
        boolean decidesBelow = plan instanceof Aggregate aggregate
                ? RowPositions.decideAggregate(plan, aggregate.groupingExpressions())
                : plan instanceof LocalLimit
                        || plan instanceof Offset
                        || plan instanceof Tail
                        || (orderDecides && !(plan instanceof Sort sort && sort.global()));
        LogicalPlan filtered = plan.mapChildren(child -> withFilters(child, decidesBelow));
        return filtered instanceof Join join && !orderDecides ? withFilter(join) : filtered;
    }

    /** Takes the filters out again where a query was optimized first, and only then run for an RDD. */
    static SparkPlan withoutThoseThatShow(SparkPlan plan) {
        return plan.transformUp(Scala.everywhere(node -> node instanceof FilterExec
                        && OrderSensitiveOperators.relianceOn(node).partitions()
                ? (SparkPlan) node.transformExpressions(
                        Scala.everywhere(part -> isOurs(part) ? new Literal(true, DataTypes.BooleanType) : part))
                : node));
    }

    /** Spark merges subqueries over the same rows into one, which gives a struct. */
    private static boolean isOurs(Expression test) {
        return test instanceof BloomFilterMightContain contains
                && contains.bloomFilterExpression()
                        .exists(part -> part instanceof ExecSubqueryExpression subquery
                                && subquery.plan().schema().catalogString().contains(KEYS));
    }

    /** Each join gives at most one filter, and the lower joins give theirs first. */
    private LogicalPlan withFilter(Join join) {
        if (!Settings.isSwitchedOn(conf()) || !PlainScan.isHarmless(join) || !join.exists(node -> isShuffled(node))) {
            return join;
        }
        return Scala.optional(join.condition()).stream()
                .flatMap(condition -> Scala.list(join.splitConjunctivePredicates(condition)).stream())
                .flatMap(test -> test instanceof EqualTo keys && isKeyPair(join, keys)
                        ? Stream.concat(
                                filtering(join, keys.left(), keys.right()).stream(),
                                filtering(join, keys.right(), keys.left()).stream())
                        : Stream.empty())
                .findFirst()
                .orElse(join);
    }

    private boolean isShuffled(LogicalPlan plan) {
        return plan instanceof Join join
                && join.hint().equals(JoinHint.NONE())
                && join.children()
                        .forall(side -> side.stats().sizeInBytes().doubleValue() > conf().autoBroadcastJoinThreshold());
    }

    /** Whether the rows of a column pass through a shuffled join on their way out of a plan. */
    private boolean isShuffled(Attribute column, LogicalPlan plan) {
        return plan.outputSet().contains(column)
                && (isShuffled(plan) || plan.children().exists(child -> isShuffled(column, child)));
    }

    /**
     * Whether an equality compares a column of the left side with a column of the right side. Either column may be
     * cast.
     */
    private static boolean isKeyPair(Join join, EqualTo test) {
        return hashesAsItCompares(test.left().dataType())
                && test.children().forall(key -> key.references().size() == 1)
                && join.children().forall(side -> test.references().exists(side.outputSet()::contains));
    }

    private static boolean hashesAsItCompares(DataType type) {
        return type instanceof IntegralType
                || type instanceof DecimalType
                || List.of(DataTypes.StringType, DataTypes.DateType, DataTypes.TimestampType)
                        .contains(type);
    }

    private Optional<LogicalPlan> filtering(Join join, Expression largeKey, Expression sourceKey) {
        return PlainScan.of(columnOf(largeKey), join)
                .filter(large -> isShuffled(columnOf(largeKey), join))
                .flatMap(large -> PlainScan.of(columnOf(sourceKey), join)
                        .filter(source -> pays(join, large, source) && hasDevice())
                        .map(source -> join.transformUp(Scala.everywhere(node -> large.top()
                                        .equals(node)
                                ? new Filter(
                                        new BloomFilterMightContain(keysOf(source, sourceKey), hash(largeKey)), node)
                                : node))));
    }

    private boolean pays(Join join, PlainScan large, PlainScan source) {
        boolean isSmall = source.bytes() <= MOST_SMALL_BYTES;
        return source.isSelective()
                && source.repeatsItsRows()
                && source.bloomFilters() == 0
                && (isSmall ? large.bloomFilters() < MOST_FILTERS : large.bloomFilters() == 0 && isShuffled(join))
                && source.bytes()
                        <= Math.min(
                                MOST_SOURCE_BYTES,
                                large.bytes() / (session.sparkContext().isLocal() ? LEAST_LOCAL_RATIO : LEAST_RATIO))
                && large.bytes()
                        >= (isSmall ? LEAST_BYTES_PER_SLOT_IF_SMALL : LEAST_BYTES_PER_SLOT)
                                * DeviceEligibility.taskSlots(session.sparkContext())
                && large.bytes() < conf().defaultSizeInBytes()
                && large.files().bucketSpec().isEmpty()
                && !large.mayBePruned();
    }

    private boolean hasDevice() {
        Settings settings = Settings.of(conf());
        return !settings.explainsOnly()
                && new DeviceEligibility(settings, session.sparkContext().isLocal())
                        .deviceObjection(List.of())
                        .isEmpty();
    }

    private static Expression keysOf(PlainScan source, Expression key) {
        long wantedBits = Math.max(source.bytes() / BYTES_PER_BIT, FEWEST_BITS);
        Alias hashes = Chains.alias(hash(key), BloomFilterExec.HASHES, NamedExpression.newExprId());
        Expression filter = new BloomFilterAggregate(
                        hashes.toAttribute(),
                        new Literal(wantedBits / BITS_PER_KEY, DataTypes.LongType),
                        new Literal(Math.min(wantedBits, MOST_BITS), DataTypes.LongType))
                .toAggregateExpression();
        return PlanApi.subquery(
                Chains.alias(filter, KEYS, NamedExpression.newExprId()),
                new Project(Scala.seq(List.of(hashes)), source.top()));
    }

    private static Attribute columnOf(Expression key) {
        return key.references().iterator().next();
    }

    private static Expression hash(Expression key) {
        return new XxHash64(Scala.seq(List.of(key)));
    }
}
