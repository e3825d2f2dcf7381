package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.kernels.op.sort.SortPlan;
import dev.sparkwebgpu.kernels.op.window.GroupLimit;
import dev.sparkwebgpu.runtime.spark.SameRowsExec;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** The last operator of a stage that sorts each partition, or that orders each batch for a shuffle. It never runs by itself. */
public final class SortRowsExec extends SameRowsExec {
    private static final long serialVersionUID = 1L;

    private final Seq<SortOrder> order;
    private final int limit;
    private final boolean partitions;

    private final Option<GroupLimit> groups;

    /** {@code groups} is a limit on the rows of each key, beyond which rows may be dropped. */
    public SortRowsExec(
            Seq<SortOrder> order, int limit, boolean partitions, Option<GroupLimit> groups, SparkPlan child) {
        super(child);
        this.groups = groups;
        this.order = order;
        this.limit = limit;
        this.partitions = partitions;
    }

    /** Returns a node that sorts each partition, and gives at most {@code limit} rows of it. */
    public static SortRowsExec sorting(Seq<SortOrder> order, int limit, SparkPlan child) {
        return new SortRowsExec(order, limit, false, Option.empty(), child);
    }

    public static SortRowsExec partitioning(Seq<SortOrder> order, SparkPlan child) {
        return new SortRowsExec(order, SortPlan.NO_LIMIT, true, Option.empty(), child);
    }

    /** Returns this group limit with the number of a row's partition as its first key, for a hash shuffle. */
    public SortRowsExec partitionedBy(SortOrder number) {
        GroupLimit own = groups.get();
        return new SortRowsExec(
                Scala.seq(Stream.concat(Stream.of(number), Scala.list(order).stream())
                        .toList()),
                limit,
                true,
                Option.apply(new GroupLimit(own.partitionKeys() + 1, own.ranking(), own.limit())),
                child);
    }

    public Seq<SortOrder> order() {
        return order;
    }

    /** Whether this only prepares rows for a shuffle, or drops rows that a limit after the shuffle would drop too. */
    public boolean isFinishedAfterShuffle() {
        return partitions || limit != SortPlan.NO_LIMIT || groups.isDefined();
    }

    /** Whether this orders each batch for a shuffle, and does not sort the whole partition. */
    public boolean isForShuffle() {
        return partitions;
    }

    public int limit() {
        return limit;
    }

    public Optional<GroupLimit> groups() {
        return Scala.optional(groups);
    }

    @Override
    public RDD<InternalRow> doExecute() {
        throw new IllegalStateException(nodeName() + " is outside a stage");
    }

    @Override
    public String nodeName() {
        return partitions ? "Partition" : limit == SortPlan.NO_LIMIT ? "Sort" : "Top " + limit;
    }

    @Override
    public scala.collection.Iterator<Object> stringArgs() {
        return Scala.<Object>seq(
                        Stream.concat(Stream.of(order), groups().stream()).toList())
                .iterator();
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        return partitions ? Scala.seq(List.of()) : order;
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new SortRowsExec(order, limit, partitions, groups, children.head());
    }

    @Override
    protected List<Object> arguments() {
        return List.of(order, limit, partitions, groups, child);
    }
}
