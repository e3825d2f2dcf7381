package dev.sparkwebgpu.runtime.replay;

import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ZippedPartitionsPartition;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.execution.CollapseCodegenStages;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.joins.CartesianProductExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import scala.collection.immutable.Seq;

/**
 * Spark's own operators over a {@link ReplayInputExec}, ready to run on an executor.
 *
 * @param ofBatch replays one batch, and returns rows in the same order as the device
 * @param ofRest replays the rest of a partition, which may have any size
 * @param hasTable whether the operators begin with a shuffled join
 */
public record Replayer(
        LazilyDeserialized<RDD<InternalRow>> ofBatch, LazilyDeserialized<RDD<InternalRow>> ofRest, boolean hasTable)
        implements Serializable {
    public static Replayer of(SparkPlan given) {
        SparkPlan operators = given.transformUp(
                Scala.everywhere(node -> node instanceof CartesianProductExec product ? asHashJoin(product) : node));
        LazilyDeserialized<RDD<InternalRow>> asGiven = prepare(operators);
        if (!operators.exists(ShuffledHashJoinExec.class::isInstance)) {
            return new Replayer(asGiven, asGiven, false);
        }
        return new Replayer(
                asGiven,
                prepare(operators.transformUp(Scala.everywhere(
                        node -> node instanceof ShuffledHashJoinExec join ? Chains.asMergeJoin(join) : node))),
                true);
    }

    /** A task has one partition of each side, so its product is their join on a key that all rows share. */
    private static SparkPlan asHashJoin(CartesianProductExec product) {
        Seq<Expression> key = Scala.seq(List.of(Literal$.MODULE$.apply(0)));
        return new ShuffledHashJoinExec(
                key,
                key,
                product.joinType(),
                BuildRight$.MODULE$,
                product.condition(),
                product.left(),
                product.right(),
                false);
    }

    private static LazilyDeserialized<RDD<InternalRow>> prepare(SparkPlan operators) {
        RDD<InternalRow> rdd = new CollapseCodegenStages(new AtomicInteger())
                .apply(operators)
                .transformUp(Scala.everywhere(
                        node -> node instanceof WholeStageCodegenExec stage ? new DeferredCodegenExec(stage) : node))
                .execute();
        // Compute the partitions now: an RDD serializes only the parents that it has already looked up.
        rdd.partitions();
        return new LazilyDeserialized<>(rdd);
    }

    /**
     * Runs the operators on the given rows. The rows travel to the leaves inside the partition object: narrow operators
     * pass it down unchanged, and a join passes one half of a zipped partition to each side.
     */
    public Iterator<InternalRow> run(
            boolean isRest, int index, Iterator<InternalRow> rows, Iterator<InternalRow> table) {
        Partition partition = new ReplayInputExec.Rows(index, rows, table);
        if (hasTable) {
            ZippedPartitionsPartition both =
                    new ZippedPartitionsPartition(index, Scala.seq(List.of()), Scala.seq(List.of()));
            both.partitionValues_$eq(Scala.seq(List.of(partition, partition)));
            partition = both;
        }
        return Scala.asJava((isRest ? ofRest : ofBatch).get().iterator(partition, TaskContext.get()));
    }
}
