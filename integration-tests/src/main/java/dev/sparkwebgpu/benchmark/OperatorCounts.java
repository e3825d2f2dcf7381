package dev.sparkwebgpu.benchmark;

import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Where the filters, projections, aggregates, joins, sorts, windows and shuffles of some final plans ran.
 *
 * @param left those that Spark ran, by the plugin's reason or else by their name
 */
record OperatorCounts(int gpu, Map<String, Integer> left) {
    static final OperatorCounts NONE = new OperatorCounts(0, Map.of());

    private static final Pattern COUNTED = Pattern.compile(
            "(Filter|Project|\\w*Aggregate|\\w*Join|CartesianProduct|Sort|Top|TakeOrderedAndProject|Exchange|BloomFilter|Window\\w*)\\b");
    // The job runs without the plugin too, so it knows its nodes and its tag only by name.
    private static final TreeNodeTag<String> REASON = new TreeNodeTag<>("webgpu.reason");
    private static final int REASONS_SHOWN = 8;

    static OperatorCounts of(Collection<SparkPlan> plans) {
        int gpu = 0;
        Map<String, Integer> left = new TreeMap<>();
        for (SparkPlan node : BatchCounts.nodes(plans)) {
            if (node.nodeName().startsWith("WebGpu")) {
                String operators = node.simpleString(1).replaceFirst("^!?WebGpu(Stage |Pass )?", "");
                gpu += (int) Arrays.stream(operators.split(" <- !?", -1))
                        .filter(operator -> COUNTED.matcher(operator).lookingAt())
                        .count();
            } else if (COUNTED.matcher(node.nodeName()).lookingAt()) {
                left.merge(node.getTagValue(REASON).<String>getOrElse(node::nodeName), 1, Integer::sum);
            }
        }
        return new OperatorCounts(gpu, left);
    }

    OperatorCounts plus(OperatorCounts other) {
        Map<String, Integer> sum = new TreeMap<>(left);
        other.left.forEach((reason, count) -> sum.merge(reason, count, Integer::sum));
        return new OperatorCounts(gpu + other.gpu, sum);
    }

    /** The share on the GPU, then the commonest reasons for the rest. */
    String summary() {
        int all = gpu + left.values().stream().mapToInt(Integer::intValue).sum();
        return String.format(Locale.ROOT, "%d of %d operators, %.1f%%, ran on the GPU.", gpu, all, 100.0 * gpu / all)
                + left.entrySet().stream()
                        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                        .limit(REASONS_SHOWN)
                        .map(reason -> String.format(Locale.ROOT, "%n%6d  %s", reason.getValue(), reason.getKey()))
                        .collect(Collectors.joining());
    }
}
