package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.device.Capability;
import dev.sparkwebgpu.kernels.device.NoDeviceException;
import dev.sparkwebgpu.kernels.op.join.IndexProgram;
import dev.sparkwebgpu.planner.operator.OperatorRules;
import dev.sparkwebgpu.planner.translate.HostEvaluation;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.env.Devices;
import dev.sparkwebgpu.runtime.env.Settings;
import dev.sparkwebgpu.runtime.node.WebGpuBroadcastExec;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.TableJoin;
import java.util.List;
import java.util.Optional;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import scala.math.BigInt;

/** Whether a stage that has been translated can go to the device. {@link CostBasedPlacement} says whether it would pay. */
final class DeviceEligibility {

    // Wider rows work, but planning, compiling and packing them costs more than the device saves.
    private static final int MOST_COLUMNS = 2048;
    private static final String TOO_WIDE = "it has more than " + MOST_COLUMNS + " columns";

    private final Settings settings;
    private final boolean executorIsHere;

    DeviceEligibility(Settings settings, boolean executorIsHere) {
        this.settings = settings;
        this.executorIsHere = executorIsHere && !settings.explainsOnly();
    }

    /** How many tasks the application can run at once. */
    static int taskSlots(SparkContext context) {
        return Math.max(
                context.maxNumConcurrentTasks(context.resourceProfileManager().defaultResourceProfile()), 1);
    }

    /**
     * Says why no stage can use a device, if that is known without waiting for one to open. Strict mode does wait,
     * because a missing device must then fail the query.
     */
    Optional<String> knownAbsence() {
        if (settings.strict() || (executorIsHere && Devices.failedToOpen(settings.deviceOptions()))) {
            return deviceObjection(List.of());
        }
        return executorIsHere ? Optional.empty() : clusterObjection(false);
    }

    /** Says why these operators, from the bottom up, are better left to Spark. */
    Optional<String> objection(List<SparkPlan> operators, SparkPlan child) {
        if (operators.stream().allMatch(DeviceEligibility::onlyPicksColumns)) {
            return Optional.of(Reasons.IDLE);
        }
        if (isTooWide(child) || operators.stream().anyMatch(DeviceEligibility::isTooWide)) {
            return Optional.of(TOO_WIDE);
        }

        return deviceObjection(operators);
    }

    /** Says why a child's output is better not moved as batches, where no kernel runs on it. */
    Optional<String> objectionToBatches(SparkPlan child) {
        if (isTooWide(child)) {
            return Optional.of(TOO_WIDE);
        }
        return deviceObjection(List.of());
    }

    /** Whether to decode the input of a table function or a broadcast on the device. */
    boolean decodesFor(SparkPlan operator) {
        return (settings.placement() == Settings.Placement.ALWAYS || CostBasedPlacement.paysForDecoding(operator))
                && objectionToBatches(Chains.below(operator)).isEmpty()
                && device().capabilities().contains(Capability.INT64);
    }

    private static boolean isTooWide(SparkPlan operator) {
        return operator.output().size() > MOST_COLUMNS;
    }

    /**
     * Says why a join's finished broadcast cannot become a table. Only that join then stays with Spark, and not its
     * whole stage.
     */
    Optional<String> objectionToBroadcast(SparkPlan operator) {
        return tablesFit(List.of(operator))
                ? Optional.empty()
                : Optional.of("its broadcast is too large for a table on the device");
    }

    /** Whether one stage has room for the tables of these operators, as far as their sizes are known. */
    boolean tablesFit(List<SparkPlan> operators) {
        long bytes =
                operators.stream().mapToLong(DeviceEligibility::broadcastBytes).sum();
        if (bytes == 0) {
            return true;
        }
        long room = device().tableBytes();
        // A shuffled join reserves half of the room for its own table.
        return bytes <= (TableJoin.readsPartitions(operators.get(0)) ? room / 2 : room);
    }

    private static long broadcastBytes(SparkPlan operator) {
        if (!(TableJoin.of(operator).map(TableJoin::table).orElse(null) instanceof BroadcastQueryStageExec table
                && table.isMaterialized())) {
            return 0;
        }
        return WebGpuBroadcastExec.of(table)
                .map(WebGpuBroadcastExec::tableBytes)
                .orElseGet(() -> leastBytes(table));
    }

    /** Spark's relation does not tell the size of its strings. */
    private static long leastBytes(BroadcastQueryStageExec table) {
        long rows =
                table.getRuntimeStatistics().rowCount().map(BigInt::longValue).getOrElse(() -> 0L);
        long bits = SparkTypes.inputCarriers(Chains.typesOf(table)).stream()
                .mapToLong(
                        type -> type instanceof ScalarType scalar && scalar.bits() > 0 ? scalar.bits() : Integer.SIZE)
                .sum();
        return rows * (bits / Byte.SIZE + IndexProgram.BYTES_PER_ROW);
    }

    /**
     * Says why the executors have no device. They could replay every batch, but that is slower than Spark's own plan.
     */
    private Optional<String> clusterObjection(boolean waits) {
        Optional<String> absence = settings.placement() == Settings.Placement.AUTO
                ? ClusterDevices.absence(settings.adapter(), waits)
                : Optional.empty();
        absence.ifPresent(cause -> Devices.fallBack(settings, new NoDeviceException(cause)));
        return absence;
    }

    Optional<String> deviceObjection(List<SparkPlan> operators) {
        Optional<String> absence = executorIsHere ? Optional.empty() : clusterObjection(true);
        if (absence.isPresent()) {
            return absence;
        }
        try {
            DeviceReport device = executorIsHere
                    ? DeviceReport.of(Devices.get(settings.deviceOptions()))
                    : ClusterDevices.typical(settings.adapter());
            if (!operators.isEmpty()
                    && !device.capabilities().contains(Capability.INT64)
                    && !runsOn(device, operators)) {
                throw new NoDeviceException(device.name() + " lacks " + Capability.INT64);
            }
            return Optional.empty();
        } catch (NoDeviceException cause) {
            Devices.fallBack(settings, cause);
            return Optional.of(String.valueOf(cause.getMessage()));
        }
    }

    /** The kernels that select a host expression's inputs are made only in a task, so they count as needing everything. */
    private static boolean runsOn(DeviceReport device, List<SparkPlan> operators) {
        return operators.stream()
                        .allMatch(operator -> HostEvaluation.neededBy(operator).isEmpty())
                && OperatorRules.ofStage(operators).program(operators).runsWith(device.capabilities());
    }

    /** The device to plan for. This waits for it to open, or for the first executor's report. */
    DeviceReport device() {
        return deviceObjection(List.of()).isEmpty() && executorIsHere
                ? DeviceReport.of(Devices.get(settings.deviceOptions()))
                : ClusterDevices.typical(settings.adapter());
    }

    static boolean onlyPicksColumns(SparkPlan operator) {
        return operator instanceof ProjectExec project
                && project.projectList().forall(column -> {
                    Object value = column instanceof Alias alias ? alias.child() : column;
                    return value instanceof Attribute || value instanceof Literal;
                });
    }
}
