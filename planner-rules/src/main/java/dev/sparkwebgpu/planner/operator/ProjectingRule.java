package dev.sparkwebgpu.planner.operator;

import dev.sparkwebgpu.kernels.op.DeviceProgram;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.execution.SparkPlan;

/** The rule of a last operator whose work is on the host. Its stage computes that work's input as one more projection. */
interface ProjectingRule extends OperatorRule {
    SparkPlan projectionFor(SparkPlan operator);

    @Override
    default Slot slot(SparkPlan operator) {
        return Slot.LAST;
    }

    @Override
    default Optional<String> excess(List<SparkPlan> bottomUp) {
        return SelectRule.INSTANCE.excess(selectOf(bottomUp));
    }

    @Override
    default DeviceProgram program(List<SparkPlan> bottomUp) {
        return SelectRule.INSTANCE.program(selectOf(bottomUp));
    }

    private List<SparkPlan> selectOf(List<SparkPlan> bottomUp) {
        List<SparkPlan> select = new ArrayList<>(bottomUp);
        int last = select.size() - 1;
        select.set(last, projectionFor(select.get(last)));
        return select;
    }
}
