package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.runtime.node.WebGpuExchangeExec;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/**
 * Regroups the coalesced partitions of the plugin's shuffles, so that a stage does not end with a few tasks that run alone.
 * Spark makes 17 tasks of 200 even partitions for 16 cores, and the last of them nearly doubles the stage's time.
 */
final class EvenWaves {
    // At most one task in this many is spread over the others, so that none grows much past the size that Spark chose.
    private static final int TASKS_PER_SPREAD_TASK = 8;

    // Larger tasks are divided instead, since their tables may have no room to grow.
    private static final long MOST_BYTES_TO_SPREAD = 12 << 20;
    // Whole partitions make even tasks only if each task has several.
    private static final int FEWEST_PARTITIONS_PER_TASK = 3;

    private EvenWaves() {}

    /** All inputs of the plan must be read in the same groups, so that the sides of a join still meet afterwards. */
    static SparkPlan of(SparkPlan plan, int slots) {
        List<AQEShuffleReadExec> reads = Scala.list(plan.map(node -> node)).stream()
                .filter(AQEShuffleReadExec.class::isInstance)
                .map(AQEShuffleReadExec.class::cast)
                .toList();
        int inputs = plan.collectLeaves().count(leaf -> !(leaf instanceof BroadcastQueryStageExec));
        boolean sizeIsChosen = Stream.of(
                        SQLConf.ADVISORY_PARTITION_SIZE_IN_BYTES(), SQLConf.COALESCE_PARTITIONS_PARALLELISM_FIRST())
                .anyMatch(setting -> plan.conf().contains(setting.key()));
        if (reads.isEmpty()
                || sizeIsChosen
                || reads.size() != inputs
                || !reads.stream()
                        .allMatch(read -> mayRegroup(read) && Arrays.equals(bounds(read), bounds(reads.get(0))))) {
            return plan;
        }
        long[] sizes = new long[sizesOf(reads.get(0)).length];
        reads.forEach(read -> Arrays.setAll(sizes, partition -> sizes[partition] + sizesOf(read)[partition]));
        int tasks = reads.get(0).partitionSpecs().size();
        int better = inWholeWaves(tasks, sizes, slots);
        if (better == tasks) {
            return plan;
        }
        int[] bounds = evenBounds(sizes, better);
        return plan.transformUp(
                Scala.everywhere(node -> node instanceof AQEShuffleReadExec read ? regrouped(read, bounds) : node));
    }

    static int inWholeWaves(int tasks, long[] sizes, int slots) {
        int lastWave = tasks % slots;
        if (lastWave == 0 || tasks < slots) {
            return tasks;
        }
        if (Arrays.stream(sizes).sum() / tasks <= MOST_BYTES_TO_SPREAD) {
            return lastWave * TASKS_PER_SPREAD_TASK <= tasks ? tasks - lastWave : tasks;
        }
        int more = tasks - lastWave + slots;
        return more <= sizes.length / FEWEST_PARTITIONS_PER_TASK ? more : tasks;
    }

    /** A user who repartitions or rebalances has asked for Spark's sizes. */
    private static boolean mayRegroup(AQEShuffleReadExec read) {
        return read.child() instanceof ShuffleQueryStageExec stage
                && stage.shuffle() instanceof WebGpuExchangeExec exchange
                && exchange.shuffleOrigin() instanceof ENSURE_REQUIREMENTS$
                && stage.mapStats().isDefined()
                && read.partitionSpecs().forall(CoalescedPartitionSpec.class::isInstance)
                && isCutIntoRanges(bounds(read), sizesOf(read).length)
                && !OrderSensitiveOperators.relianceOn(read).partitions();
    }

    /** The other side of a skewed join reads a partition several times. */
    private static boolean isCutIntoRanges(int[] bounds, int partitions) {
        return bounds.length > 0
                && bounds[0] == 0
                && bounds[bounds.length - 1] == partitions
                && IntStream.range(1, bounds.length / 2).allMatch(task -> bounds[2 * task - 1] == bounds[2 * task]);
    }

    /** The first partition of each task, each followed by that task's end. */
    private static int[] bounds(AQEShuffleReadExec read) {
        return Scala.list(read.partitionSpecs()).stream()
                .map(CoalescedPartitionSpec.class::cast)
                .flatMapToInt(spec -> IntStream.of(spec.startReducerIndex(), spec.endReducerIndex()))
                .toArray();
    }

    private static long[] sizesOf(AQEShuffleReadExec read) {
        return ((ShuffleQueryStageExec) read.child()).mapStats().get().bytesByPartitionId();
    }

    /** Each partition goes to the task whose share of all bytes holds its middle. */
    static int[] evenBounds(long[] sizes, int tasks) {
        double share = (Arrays.stream(sizes).sum() + 1.0) / tasks;
        IntStream.Builder bounds = IntStream.builder().add(0);
        long before = sizes[0];
        int task = (int) (before / 2.0 / share);
        for (int partition = 1; partition < sizes.length; partition++) {
            int taskOfMiddle = (int) ((before + sizes[partition] / 2.0) / share);
            if (taskOfMiddle > task) {
                bounds.add(partition).add(partition);
                task = taskOfMiddle;
            }
            before += sizes[partition];
        }
        return bounds.add(sizes.length).build().toArray();
    }

    private static SparkPlan regrouped(AQEShuffleReadExec read, int[] bounds) {
        return new AQEShuffleReadExec(
                read.child(),
                Scala.seq(IntStream.range(0, bounds.length / 2)
                        .<ShufflePartitionSpec>mapToObj(task -> new CoalescedPartitionSpec(
                                bounds[2 * task],
                                bounds[2 * task + 1],
                                Option.apply(Arrays.stream(sizesOf(read), bounds[2 * task], bounds[2 * task + 1])
                                        .sum())))
                        .toList()));
    }
}
