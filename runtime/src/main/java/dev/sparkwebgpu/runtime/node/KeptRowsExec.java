package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.JavaPlan;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Serializable;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** The rows that a join without keys returns from its broadcast, by whether any task has matched them. */
public final class KeptRowsExec extends JavaPlan {
    private static final long serialVersionUID = 1L;

    private final Seq<Attribute> output;
    private final JoinType type;
    private final Seq<Expression> keys;
    private final SparkPlan table;
    private final SparkPlan matches;

    /**
     * @param output the join's columns
     * @param keys tell apart the rows of the broadcast that the join's condition can
     * @param matches gives the keys of the rows that have a match, any number of times
     */
    public KeptRowsExec(
            Seq<Attribute> output, JoinType type, Seq<Expression> keys, SparkPlan table, SparkPlan matches) {
        this.output = output;
        this.type = type;
        this.keys = keys;
        this.table = table;
        this.matches = matches;
    }

    /** What a task needs of the broadcast. A row of {@code columns} reads one of its rows, and then whether that has a match. */
    private record Table(Broadcast<InternalRow[]> rows, List<Expression> keys, List<Expression> columns, JoinType type)
            implements Serializable {
        BitSet matchedBy(Iterator<InternalRow> given) {
            Set<InternalRow> found = new HashSet<>();
            given.forEachRemaining(key -> found.add(key.copy()));
            UnsafeProjection keyOf = UnsafeProjection.create(Scala.seq(keys));
            InternalRow[] all = rows.value();
            BitSet matched = new BitSet();
            IntStream.range(0, all.length)
                    .filter(row -> found.contains(keyOf.apply(all[row])))
                    .forEach(matched::set);
            return matched;
        }

        List<InternalRow> kept(Iterator<BitSet> ofTasks) {
            BitSet matched = new BitSet();
            ofTasks.forEachRemaining(matched::or);
            UnsafeProjection result = UnsafeProjection.create(Scala.seq(columns));
            InternalRow[] all = rows.value();
            return IntStream.range(0, all.length)
                    .filter(row -> type instanceof ExistenceJoin || matched.get(row) == type instanceof LeftSemi$)
                    .<InternalRow>mapToObj(row -> result.apply(
                                    new JoinedRow(all[row], new GenericInternalRow(new Object[] {matched.get(row)})))
                            .copy())
                    .toList();
        }
    }

    @Override
    public RDD<InternalRow> doExecute() {
        Table broadcast = new Table(
                table.executeBroadcast(),
                Scala.list(keys).stream().map(key -> Chains.bound(key, table)).toList(),
                Scala.list(output).stream().map(this::valueOf).toList(),
                type);
        JavaRDD<BitSet> ofTasks = matches.execute()
                .toJavaRDD()
                .mapPartitions(given -> List.of(broadcast.matchedBy(given)).iterator());
        if (!(type instanceof ExistenceJoin || type instanceof LeftSemi$ || type instanceof LeftAnti$)) {
            // As in Spark, a limit above may never start these tasks.
            return ofTasks.repartition(1)
                    .mapPartitions(all -> broadcast.kept(all).iterator())
                    .rdd();
        }
        BitSet matched = ofTasks.fold(new BitSet(), (all, more) -> {
            all.or(more);
            return all;
        });
        return JavaSparkContext.fromSparkContext(sparkContext())
                .parallelize(broadcast.kept(List.of(matched).iterator()))
                .rdd();
    }

    private Expression valueOf(Attribute column) {
        if (table.outputSet().contains(column)) {
            return Chains.bound(column, table);
        }
        return type instanceof ExistenceJoin
                ? new BoundReference(table.output().size(), column.dataType(), false)
                : new Literal(null, column.dataType());
    }

    @Override
    public Seq<Attribute> output() {
        return output;
    }

    @Override
    public AttributeSet producedAttributes() {
        return outputSet();
    }

    @Override
    public Seq<SparkPlan> children() {
        return Scala.seq(List.of(table, matches));
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new KeptRowsExec(output, type, keys, children.head(), children.last());
    }

    @Override
    protected List<Object> arguments() {
        return List.of(output, type, keys, table, matches);
    }
}
