package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.runtime.parquet.ParquetScan;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Stages that only decode Parquet, for a write, a broadcast or a table function, which read their input on the host. */
final class DecodingStages {
    private DecodingStages() {}

    /** Returns the input itself unless it is a Parquet scan, or picks columns from one. */
    static SparkPlan over(SparkPlan input) {
        boolean picks = Reasons.isIdle(input);
        SparkPlan source = picks ? Chains.below(input) : input;
        if (!ParquetScan.decodes(source)) {
            return input;
        }
        SparkPlan columns = picks ? input : new ProjectExec(Scala.seq(Scala.list(input.output())), input);
        return ChainPlanner.obstacle(columns).isPresent() ? input : OperatorRules.stage(List.of(columns), source);
    }
}
