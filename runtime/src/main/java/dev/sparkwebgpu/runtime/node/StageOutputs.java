package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.column.ClosingBatchIterator;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.column.ResultVector;
import dev.sparkwebgpu.runtime.column.WideRow;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.Output;
import dev.sparkwebgpu.runtime.task.ShuffleBlock;
import dev.sparkwebgpu.runtime.task.StageWork;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Converts the {@link Output} of a stage's operator to the elements of Spark's RDD, and counts its rows. */
final class StageOutputs {
    private static final BatchSize OF_REPLAYED_ROWS = new BatchSize(4096, HostMemory.PASSING_BYTES);

    /** One of the conversions here. */
    interface Conversion<T> extends Serializable {
        Iterator<T> apply(Output output, StageWork work);
    }

    private StageOutputs() {}

    static Iterator<InternalRow> toRows(Output output, StageWork work) {
        if (output instanceof Output.Columns columns) {
            count(columns.batch().rows(), work);
            return new BatchRows(columns.batch(), work.outputTypes());
        }
        return Scala.mapped(((Output.Rows) output).rows(), row -> {
            work.metrics().outputRows().add(1);
            return row;
        });
    }

    static Iterator<ColumnarBatch> toBatches(Output output, StageWork work) {
        List<DataType> types = work.outputTypes();
        if (output instanceof Output.Columns columns && !WideRow.isIn(columns.batch())) {
            count(columns.batch().rows(), work);
            return List.of(ResultVector.view(columns.batch(), types)).iterator();
        }
        Gatherer rows = Gatherer.ofOutputRows(types, toRows(output, work));
        return new ClosingBatchIterator<>(
                rows,
                () -> rows.nextOnHost(OF_REPLAYED_ROWS),
                batch -> ResultVector.view(batch, types),
                row -> new WideRow(row, types));
    }

    /** The elements for {@link Gatherer#ofStage}. */
    static Iterator<Object> toNextStage(Output output, StageWork work) {
        if (output instanceof Output.Columns columns && !WideRow.isIn(columns.batch())) {
            count(columns.batch().rows(), work);
            return List.<Object>of(columns.batch()).iterator();
        }
        if (output instanceof Output.Held held) {
            count(held.rows().batch().rows(), work);
            return List.<Object>of(held.rows()).iterator();
        }
        return Scala.mapped(toRows(output, work), row -> row);
    }

    static Iterator<ShuffleBlock> toBlocks(Output output, StageWork work) {
        return Scala.mapped(((Output.Blocks) output).blocks(), block -> {
            count(block.rowCount(), work);
            return block;
        });
    }

    static Iterator<WriterCommitMessage> toCommitMessage(Output output, StageWork work) {
        return List.of(((Output.Written) output).result()).iterator();
    }

    private static void count(int rows, StageWork work) {
        TaskContext.get().killTaskIfInterrupted();
        work.metrics().outputRows().add(rows);
    }
}
