package dev.sparkwebgpu.functions.matrix;

import dev.sparkwebgpu.functions.table.TableCallExec;
import dev.sparkwebgpu.runtime.env.Settings;
import dev.sparkwebgpu.runtime.shuffle.OneFileShuffles;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.StageMetrics;
import java.util.List;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.ArrayType;
import scala.Tuple2;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/** Runs {@code transpose_matrix}, with a shuffle of its own. The rows come out in the order of their index. */
public final class WebGpuTransposeMatrixExec extends TableCallExec {
    private static final long serialVersionUID = 1L;

    public WebGpuTransposeMatrixExec(Seq<Attribute> inputs, Seq<Attribute> output, SparkPlan child) {
        super(inputs, output, child);
    }

    @Override
    public RDD<InternalRow> doExecute() {
        CellType cell = CellType.of(((ArrayType) inputs.last().dataType()).elementType())
                .orElseThrow();
        int partitions = conf().numShufflePartitions();
        StageMetrics metrics = stageMetrics();
        MapSide mapSide =
                new MapSide(cell, partitions, Settings.isEnabled(conf()) ? Settings.of(conf()) : null, metrics);
        RDD<Tuple2<Long, byte[]>> blocks = mapInput(mapSide::blocks, ClassTag.apply(Tuple2.class));
        PartitionEvaluatorFactory<Tuple2<Long, byte[]>, InternalRow> reduceSide = () ->
                (partition, sorted) -> Scala.asScala(new TransposedRows(Scala.asJava(sorted.head()), cell, partitions))
                        .map(row -> {
                            metrics.outputRows().add(1);
                            return row;
                        });
        return OneFileShuffles.sorted(
                        blocks,
                        new BlockPartitioner(partitions),
                        new BlockSerializer(sparkContext().getConf()))
                .mapPartitionsWithEvaluator(reduceSide, Scala.tag(InternalRow.class));
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new WebGpuTransposeMatrixExec(inputs, output, children.head());
    }

    @Override
    protected List<Object> arguments() {
        return List.of(inputs, output, child);
    }
}
