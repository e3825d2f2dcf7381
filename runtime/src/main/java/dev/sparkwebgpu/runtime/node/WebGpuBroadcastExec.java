package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.runtime.join.BroadcastBlocks;
import dev.sparkwebgpu.runtime.join.PackedBroadcast;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Memo;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.AttributeMap$;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastMode;
import org.apache.spark.sql.catalyst.plans.physical.IdentityBroadcastMode$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.Option;
import scala.math.BigInt;

/**
 * A broadcast of packed columns, for a hash join. A stage makes its table from those with no rows in between. Spark's own
 * relation is built only if one of Spark's operators asks for it, as a join on the CPU or dynamic pruning does.
 *
 * <p>One of Spark's exchanges collects and sends the packed columns, so its limits, time-out and cancelling apply as usual.
 */
public final class WebGpuBroadcastExec extends BroadcastExchangeExec {
    private static final long serialVersionUID = 1L;
    // The least that Spark's relation takes. Adaptive execution would otherwise plan the joins above differently.
    private static final long LEAST_RELATION_BYTES = 1 << 20;
    // A replay's relation is outside Spark's accounting of memory, so a larger broadcast must be Spark's own.
    private static final long MOST_PACKED_BYTES = 256 << 20;

    private final transient BroadcastExchangeExec packed;
    private final Memo<Broadcast<Object>> hashed = new Memo<>();

    public WebGpuBroadcastExec(BroadcastMode mode, SparkPlan child) {
        super(mode, child);
        packed = new BroadcastExchangeExec(IdentityBroadcastMode$.MODULE$, new PackedRecordsExec(child));
    }

    /** The broadcast that is the build side of a join, if it is of this class. */
    public static Optional<WebGpuBroadcastExec> of(SparkPlan table) {
        SparkPlan exchange = table instanceof BroadcastQueryStageExec stage ? stage.plan() : table;
        return (exchange instanceof ReusedExchangeExec reused ? reused.child() : exchange)
                        instanceof WebGpuBroadcastExec ours
                ? Optional.of(ours)
                : Optional.empty();
    }

    /** Runs the build side of a stage's join, and returns the cheapest form of its broadcast. */
    static Broadcast<?> forStage(SparkPlan table) {
        return of(table).<Broadcast<?>>map(WebGpuBroadcastExec::cheapestForm).orElseGet(table::executeBroadcast);
    }

    /** The most bytes that these rows take as a table on the device. The broadcast must have run. */
    public long tableBytes() {
        return ((PackedRecordsExec) packed.child()).tableBytes();
    }

    private Broadcast<?> cheapestForm() {
        Broadcast<InternalRow[]> records = packed.executeBroadcast();
        // Spark generates other code for an empty relation, which it knows by its identity.
        return rowCount() == 0 || bytesAsRows() > MOST_PACKED_BYTES
                ? executeBroadcast()
                : new PackedBroadcast(records, Chains.typesOf(this), mode());
    }

    private long rowCount() {
        return longMetric("numOutputRows").value();
    }

    private long bytesAsRows() {
        return longMetric("dataSize").value() + rowCount() * Long.BYTES * (output().size() + 1);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> Broadcast<T> doExecuteBroadcast() {
        Broadcast<InternalRow[]> records = packed.executeBroadcast();
        return (Broadcast<T>) hashed.get(() -> sparkContext()
                .broadcastInternal(
                        new BroadcastBlocks(Chains.typesOf(this), Arrays.asList(records.value())).toRelation(mode()),
                        true,
                        Scala.tag(Object.class)));
    }

    @Override
    public java.util.concurrent.Future<Broadcast<Object>> relationFuture() {
        return packed.relationFuture();
    }

    @Override
    public scala.concurrent.Future<Broadcast<Object>> completionFuture() {
        return packed.completionFuture();
    }

    /** Spark cancels a broadcast's jobs by this. */
    @Override
    public UUID runId() {
        return packed.runId();
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return packed.metrics();
    }

    @Override
    public Statistics runtimeStatistics() {
        return new Statistics(
                BigInt.apply(Math.max(LEAST_RELATION_BYTES, bytesAsRows())),
                Option.apply(BigInt.apply(rowCount())),
                AttributeMap$.MODULE$.empty(),
                false);
    }

    /** Dynamic pruning plans Spark's own exchange, and reuses this one if the two are equal in this form. */
    @Override
    public SparkPlan doCanonicalize() {
        return new BroadcastExchangeExec(mode(), new ToRowsExec(child())).canonicalized();
    }

    @Override
    public BroadcastExchangeExec withNewChildInternal(SparkPlan newChild) {
        return new WebGpuBroadcastExec(mode(), newChild);
    }
}
