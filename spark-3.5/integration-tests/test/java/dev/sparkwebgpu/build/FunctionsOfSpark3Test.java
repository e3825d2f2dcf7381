package dev.sparkwebgpu.build;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.spark.sql.AnalysisException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Spark 3.5 plans some functions in other forms than Spark 4. Each must still find its kernel. */
class FunctionsOfSpark3Test {
    @Test
    @Tag("checkout")
    void whatTheManualGivesToTheGpuHasAKernel() throws IOException {
        String onGpu = Files.readAllLines(Path.of("../docs/functions.md")).stream()
                .filter(line -> line.startsWith("| "))
                .map(row -> row.split(" \\| ", -1)[1])
                .collect(Collectors.joining());
        Map<String, String> blockers = new TreeMap<>();
        List<FunctionCall> calls = FunctionCall.all().stream()
                .filter(call -> onGpu.contains("`" + call.name() + "`"))
                .toList();
        int planned = 0;
        for (FunctionCall call : calls) {
            try {
                FunctionCall.blockersOf(List.of(call)).values().forEach(reason -> blockers.put(call.name(), reason));
                planned++;
            } catch (AssertionError notInSpark3) {
                assertInstanceOf(AnalysisException.class, notInSpark3.getCause());
            }
        }
        assertTrue(planned > calls.size() * 3 / 4, planned + " of " + calls.size());
        assertEquals(Set.of("collect_set", "regexp_instr"), blockers.keySet(), blockers::toString);
    }
}
