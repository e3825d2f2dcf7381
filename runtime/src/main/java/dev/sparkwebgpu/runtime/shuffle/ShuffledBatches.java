package dev.sparkwebgpu.runtime.shuffle;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.runtime.column.ClosingBatchIterator;
import dev.sparkwebgpu.runtime.column.PackedInput;
import dev.sparkwebgpu.runtime.column.ResultVector;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.column.WideRow;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;

/** A shuffle's output for Spark's operators: batches if all columns are scalars, and otherwise rows. A stage reads its {@link #blocks} instead. */
public final class ShuffledBatches extends RDD<Object> {
    private static final long serialVersionUID = 1L;

    private final ShuffleBlockReader reader;

    ShuffledBatches(RDD<InternalRow> blocks, ShuffleBlockReader reader) {
        super(blocks, Scala.tag(Object.class));
        this.reader = reader;
    }

    public RDD<InternalRow> blocks() {
        return firstParent(Scala.tag(InternalRow.class));
    }

    public ShuffleBlockReader reader() {
        return reader;
    }

    @Override
    public Partition[] getPartitions() {
        return blocks().partitions();
    }

    @Override
    public scala.collection.Iterator<Object> compute(Partition partition, TaskContext context) {
        List<DataType> types = reader.types();
        PackedInput input = reader.open(Scala.asJava(blocks().iterator(partition, context)));
        if (!SparkTypes.areScalars(types)) {
            return Scala.asScala(input.rest()).map(row -> row);
        }
        BatchSize size = new BatchSize(Integer.MAX_VALUE, HostMemory.PASSING_BYTES);
        return Scala.asScala(new ClosingBatchIterator<Object>(
                input,
                () -> input.nextOnHost(size),
                batch -> ResultVector.view(batch, types),
                row -> new WideRow(row, types)));
    }
}
