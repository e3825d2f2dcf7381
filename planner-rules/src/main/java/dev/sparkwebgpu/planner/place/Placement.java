package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.kernels.device.Capability;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.aggregate.AggregateProgram;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.planner.Devices;
import dev.sparkwebgpu.planner.Setting;
import dev.sparkwebgpu.planner.Settings;
import dev.sparkwebgpu.planner.parquet.ParquetScan;
import dev.sparkwebgpu.planner.translate.AggregateTranslator;
import dev.sparkwebgpu.planner.translate.Aggregation;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Whether a stage that could run on the device should. */
final class Placement {
    private final Settings settings;
    private final boolean executorIsHere;

    Placement(Settings settings, boolean executorIsHere) {
        this.settings = settings;
        this.executorIsHere = executorIsHere;
    }

    /** Says why these operators, from the bottom up, are better left to Spark. */
    Optional<String> objection(List<SparkPlan> operators, SparkPlan child) {
        if (operators.stream().allMatch(Placement::onlyPicksColumns)) {
            return Optional.of("it computes nothing");
        }
        if (!settings.always()) {
            String hint = " (" + Setting.PLACEMENT.key() + "=always overrides this)";
            if (operators.stream().allMatch(operator -> onlyPicksColumns(operator) || onlyDropsNulls(operator))) {
                return Optional.of("it is too little work to pay for the transfer" + hint);
            }
            if (!child.supportsColumnar() && !ParquetScan.decodes(child)) {
                return Optional.of("its input comes as rows, which cost more to convert than the GPU saves" + hint);
            }
        }
        return executorIsHere ? deviceObjection(operators) : Optional.empty();
    }

    /** In a cluster only the executors know their devices. Each replays what its own cannot run. */
    private Optional<String> deviceObjection(List<SparkPlan> operators) {
        try {
            GpuDevice device = Devices.get(settings.deviceOptions());
            if (!device.capabilities().containsAll(Set.of(Capability.INT64, Capability.FLOAT64))) {
                Devices.get(settings.deviceOptions(), programOf(operators));
            }
            return Optional.empty();
        } catch (NoDeviceException cause) {
            Devices.fallBack(settings, cause);
            return Optional.of(String.valueOf(cause.getMessage()));
        }
    }

    private static DeviceProgram programOf(List<SparkPlan> operators) {
        return Aggregation.isCandidate(operators.get(operators.size() - 1))
                ? AggregateProgram.overRows(AggregateTranslator.translate(operators, false))
                : new SelectProgram(StageTranslator.translate(operators, false));
    }

    private static boolean onlyPicksColumns(SparkPlan operator) {
        return operator instanceof ProjectExec project
                && project.projectList().forall(column -> {
                    Object value = column instanceof Alias alias ? alias.child() : column;
                    return value instanceof Attribute || value instanceof Literal;
                });
    }

    private static boolean onlyDropsNulls(SparkPlan operator) {
        return operator instanceof FilterExec filter
                && filter.splitConjunctivePredicates(filter.condition())
                        .forall(test -> test instanceof IsNotNull notNull && notNull.child() instanceof Attribute);
    }
}
