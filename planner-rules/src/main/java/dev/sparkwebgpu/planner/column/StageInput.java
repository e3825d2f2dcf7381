package dev.sparkwebgpu.planner.column;

import dev.sparkwebgpu.bridge.BatchSource;
import dev.sparkwebgpu.bridge.InputBatch;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;

/** The input of one partition of a stage, as batches for the device or as rows for Spark. */
public interface StageInput extends BatchSource, AutoCloseable {
    /** The rows of a batch that this gave, as {@code UnsafeRow}s. Batches must be asked for in their order. */
    Iterator<InternalRow> rowsOf(InputBatch batch);

    /** The rows that no batch has held. Each is valid until the next is asked for. */
    Iterator<InternalRow> rest();

    @Override
    void close();
}
