package dev.sparkwebgpu.planner.qualify;

import dev.sparkwebgpu.planner.cost.Prices;
import dev.sparkwebgpu.planner.translate.AggregateRule;
import dev.sparkwebgpu.planner.translate.AggregateRules;
import dev.sparkwebgpu.planner.translate.FunctionRule;
import dev.sparkwebgpu.planner.translate.FunctionRules;
import dev.sparkwebgpu.planner.translate.Invocations;
import dev.sparkwebgpu.planner.translate.WindowRules;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;

/** What is known of a function from the name that a plan prints for it. Limits that depend on its operands do not show. */
final class LoggedFunctions {
    private static final Pattern WRITTEN = Pattern.compile("`(\\w+)`");
    private static final Pattern MODE_OF_AGGREGATE = Pattern.compile("^(partial|merge|finalmerge)_");
    // These are parts of operators, or stand for values.
    private static final Set<String> NO_CALLS = Set.of(
            "hashpartitioning",
            "rangepartitioning",
            "roundrobinpartitioning",
            "coalescedhashpartitioning",
            "windowspecdefinition",
            "specifiedwindowframe",
            "dynamicpruningexpression",
            "some",
            "list",
            "arraybuffer",
            "arrayseq",
            "wrappedarray",
            "vector",
            "evaluate",
            "hashaggregate",
            "objecthashaggregate",
            "sortaggregate",
            "takeorderedandproject",
            "sortmergejoin",
            "shuffledhashjoin",
            "existencejoin",
            "explode",
            "posexplode",
            "inline",
            "stack",
            "ansi_cast");
    private static final Set<String> NONDETERMINISTIC = Set.of(
            "rand",
            "randn",
            "random",
            "randstr",
            "uuid",
            "shuffle",
            "monotonically_increasing_id",
            "spark_partition_id",
            "input_file_name",
            "input_file_block_start",
            "input_file_block_length",
            "reflect",
            "java_method");
    private static final Set<String> KEEP_OBJECTS = Set.of(
            "collect_list",
            "collect_set",
            "array_agg",
            "listagg",
            "string_agg",
            "percentile",
            "percentile_disc",
            "percentile_cont");
    private static final int ASSUMED_TEXT_BYTES = 100;
    private static final Map<String, Known> WITH_KERNELS = withKernels();

    /**
     * @param price what Spark spends on one call, in nanoseconds
     * @param blocksOperator whether no stage can even have the CPU evaluate it
     */
    record Known(double price, Work work, Optional<String> blocker, boolean blocksOperator) {
        static Known running(double price, Work work) {
            return new Known(price, work, Optional.empty(), false);
        }
    }

    private LoggedFunctions() {}

    private static Map<String, Known> withKernels() {
        Map<String, Known> byName = new HashMap<>();

        for (FunctionRules.Family family : FunctionRules.FAMILIES) {
            Known known = Known.running(
                    Prices.ofCallIn(family, ASSUMED_TEXT_BYTES), Prices.isSlowOnText(family) ? Work.TEXT : Work.PLAIN);
            for (FunctionRule<?> rule : family.rules()) {
                namesOf(rule.written(), rule.type()).forEach(name -> byName.putIfAbsent(name, known));

                List<String> method = List.of(rule.method().split("\\.", -1));
                if (method.size() == 2) {
                    byName.putIfAbsent(Invocations.functionOf(rule.method(), method.get(1)), known);
                }
            }
        }
        Known aggregate = Known.running(Prices.COMPARING_OBJECTS, Work.PLAIN);
        for (AggregateRule<?> rule : AggregateRules.ALL) {
            namesOf(rule.written(), rule.type()).forEach(name -> byName.put(name, aggregate));
        }
        namesOf(WindowRules.WRITTEN, WindowExpression.class).forEach(name -> byName.putIfAbsent(name, aggregate));
        Scala.asJava(FunctionRegistry$.MODULE$.expressions())
                .forEach((name, builder) -> Optional.ofNullable(
                                byName.get(builtClass(builder._1().getClassName())))
                        .ifPresent(known -> byName.putIfAbsent(name, known)));
        KEEP_OBJECTS.forEach(name -> byName.put(name, Known.running(Prices.AGGREGATING_OBJECTS, Work.HOST_BOUND)));
        // A log does not say how long the arrays are.
        byName.put("lambdafunction", Known.running(Prices.UNKNOWN, Work.PLAIN));
        // Only its form with an order has a kernel, and that is rare.
        byName.remove("mode");
        return Map.copyOf(byName);
    }

    /** Spark registers some functions with a builder, which is named after the class that it builds. */
    private static String builtClass(String registered) {
        return registered
                .replaceAll(".*\\.(Try(?=Make))?|(LTZ|NTZ)?ExpressionBuilder", "")
                .toLowerCase(Locale.ROOT);
    }

    private static Stream<String> namesOf(String written, Class<?> type) {
        return Stream.concat(
                        WRITTEN.matcher(written).results().map(name -> name.group(1)), Stream.of(type.getSimpleName()))
                .map(name -> name.toLowerCase(Locale.ROOT));
    }

    /** Empty for what only looks like a call. */
    static Optional<Known> of(PlanText.Call call) {
        String name = MODE_OF_AGGREGATE.matcher(call.name()).replaceFirst("").toLowerCase(Locale.ROOT);
        if (NONDETERMINISTIC.contains(name)) {
            return Optional.of(new Known(0, Work.PLAIN, Optional.of(name + " is not supported"), true));
        }
        if (!call.readsColumn() || NO_CALLS.contains(name)) {
            return Optional.empty();
        }
        String shown = name.equals("udf") ? "a UDF without a name" : name;
        return Optional.of(WITH_KERNELS.getOrDefault(
                name, new Known(Prices.UNKNOWN, Work.PLAIN, Optional.of(shown + " is not supported"), false)));
    }
}
