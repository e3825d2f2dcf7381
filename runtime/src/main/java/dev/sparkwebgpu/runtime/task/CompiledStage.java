package dev.sparkwebgpu.runtime.task;

import dev.sparkwebgpu.runtime.column.StageInput;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/**
 * What the planner makes of a stage's operators: how the stage gets its input, and what it computes.
 *
 * @param hostExpressions those whose answers follow the input's columns, in the operator's first program
 */
public record CompiledStage(Input input, Operator.Factory operator, List<HostExpression> hostExpressions)
        implements Serializable {
    /** Makes a stage's input of the task's children. */
    public interface Input extends Serializable {
        /** The types of the rows that stream through the stage. */
        List<DataType> types();

        StageInput open(StageTask task);
    }

    /** The input of a stage that has no join: its only child. */
    public record OnlyChild(List<DataType> types) implements Input {
        @Override
        public StageInput open(StageTask task) {
            return task.openChild(0);
        }
    }
}
