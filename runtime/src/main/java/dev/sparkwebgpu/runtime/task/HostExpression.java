package dev.sparkwebgpu.runtime.task;

import dev.sparkwebgpu.bridge.HostFunction;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import dev.sparkwebgpu.runtime.replay.LazilyDeserialized;
import java.io.Serializable;
import java.util.List;
import java.util.UUID;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;

/**
 * An expression that Spark's generated code evaluates inside a stage: for the rows that its kernel doubts, or for all that need it if it has no kernel.
 *
 * @param id tells the tasks of one run of a stage from those of others
 * @param selector see {@link HostFunction#selector}
 * @param bound the expression, over a row of the inputs
 * @param untilTrue whether it is a join's condition, which a row needs only until one of its matches meets it
 * @param cause why rows come to the host, in words for the user
 */
public record HostExpression(
        UUID id,
        SelectPlan selector,
        List<DataType> inputTypes,
        LazilyDeserialized<Expression> bound,
        DataType type,
        boolean hasKernel,
        boolean untilTrue,
        String cause)
        implements Serializable {}
