package dev.sparkwebgpu.build;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sparkwebgpu.planner.qualify.Verdict;
import dev.sparkwebgpu.runtime.spark.SparkVersion;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An event log has only the text of a plan. This checks that the text tells which functions have a kernel. */
class LoggedFunctionsTest {
    /** The optimizer makes this a literal, whose type the text does not show. */
    private static final Set<String> TAKEN_FOR_SUPPORTED = Set.of("current_time");

    @Test
    void theTextOfEachCallGivesThePlannersVerdict() throws IOException {
        assumeTrue(SparkVersion.isAtLeast(4, 1), "The calls are those of Spark 4.1");
        List<FunctionCall> calls = FunctionCall.all();
        Map<FunctionCall, String> planned = FunctionCall.blockersOf(calls);
        Map<FunctionCall, String> logged = FunctionCall.blockersOf(calls, node -> {
            Verdict verdict = Verdict.ofText(node.simpleString(100));
            return Stream.concat(verdict.blockers().stream(), verdict.hostBlockers().stream())
                    .findFirst()
                    .map(reason -> reason + " in " + node.simpleString(100));
        });
        assertAll(
                () -> assertEquals(
                        "",
                        logged.entrySet().stream()
                                .filter(call -> !planned.containsKey(call.getKey()))
                                .map(call -> call.getValue() + "\n")
                                .collect(Collectors.joining())),
                () -> assertEquals(
                        TAKEN_FOR_SUPPORTED,
                        planned.keySet().stream()
                                .filter(call -> !logged.containsKey(call))
                                .map(FunctionCall::name)
                                .collect(Collectors.toSet())));
    }
}
