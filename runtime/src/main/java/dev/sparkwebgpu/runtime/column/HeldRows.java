package dev.sparkwebgpu.runtime.column;

import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.HeldBatch;
import java.util.Iterator;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Some of an operator's output that is still on the device. All of this is valid only until the operator's next output.
 *
 * @param endsPartition true only if no output follows
 * @param replay has Spark's operators compute the rows again, if they are lost. Groups may then come in another order
 */
public record HeldRows(HeldBatch batch, boolean endsPartition, Function<DeviceFailure, Iterator<InternalRow>> replay) {}
