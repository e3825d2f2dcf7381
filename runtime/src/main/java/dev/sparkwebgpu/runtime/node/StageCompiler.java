package dev.sparkwebgpu.runtime.node;

import dev.sparkwebgpu.runtime.task.CompiledStage;
import java.io.Serializable;

/** Turns a stage's operators into what its tasks run. The planner implements it with enum constants, so equal stages stay equal. */
public interface StageCompiler extends Serializable {
    /** Runs on the driver after the subqueries, whose results become literals. It must start no job. */
    CompiledStage compile(FusedOperators operators);

    /** Whether the stage's operator reads its input as Arrow vectors on the host. */
    boolean readsOnHost(FusedOperators operators);

    /** The compiler for a stage of only filters, projections, fan-outs and joins. */
    StageCompiler ofSelect();
}
