package dev.sparkwebgpu.suites;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sparkwebgpu.WebGpuPlugin;
import dev.sparkwebgpu.kernels.device.Adapters;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.scalatest.Suite;

/** Spark's own suites, unmodified, with all that is supported on the GPU. Each of their tests becomes one of JUnit's. */
class SparkSuitesTest {
    private static final String PACKAGE = "org.apache.spark.sql.";
    private static final String SHORT_SELECTION = "DataFrameTransposeSuite|DatasetUnpivotSuite|GeneratorFunctionSuite";

    private static final List<SuiteRun.Outcome> OUTCOMES = new ArrayList<>();
    private static PrintWriter report;

    @BeforeAll
    static void switchThePluginOn() throws IOException {
        report = new PrintWriter(Files.newBufferedWriter(Path.of(System.getProperty("sparkwebgpu.report"))), true);
        if (!Boolean.getBoolean("sparkwebgpu.withoutPlugin")) {
            boolean hasGpu = Adapters.list().stream().anyMatch(adapter -> !adapter.software());
            System.setProperty(
                    "spark.plugins", WebGpuPlugin.class.getName() + "," + NoReasonsInExplain.class.getName());
            System.setProperty("spark.webgpu.adapter", hasGpu ? Adapters.AUTO : Adapters.SOFTWARE);
            System.getProperties().putIfAbsent("spark.webgpu.placement", "always");
            System.setProperty("spark.webgpu.strict", "true");
        }
    }

    @AfterAll
    static void sumUp() {
        report.close();
        System.out.println("Spark's tests: "
                + OUTCOMES.stream()
                        .collect(Collectors.groupingBy(outcome -> outcome, TreeMap::new, Collectors.counting())));
    }

    @TestFactory
    Stream<DynamicContainer> suites() throws IOException {
        String wanted = System.getProperty("sparkwebgpu.suites", SHORT_SELECTION);
        Map<String, String> exclusions = exclusions();
        List<String> suites = lines("suites.txt").stream()
                .filter(suite -> suite.substring(suite.lastIndexOf('.') + 1).matches(wanted))
                .toList();
        assertFalse(suites.isEmpty(), "No suite in suites.txt matches " + wanted);
        return suites.stream().map(name -> DynamicContainer.dynamicContainer(name, run(name, exclusions)));
    }

    private static List<DynamicTest> run(String className, Map<String, String> exclusions) {
        Suite suite = assertDoesNotThrow(() -> Class.forName(PACKAGE + className)
                .asSubclass(Suite.class)
                .getConstructor()
                .newInstance());
        List<DynamicTest> tests = new ArrayList<>();
        Consumer<SuiteRun.Verdict> recorder = verdict -> {
            OUTCOMES.add(verdict.outcome());
            report.println(String.join("\t", verdict.outcome().name(), suite.suiteName(), oneLine(verdict.test())));
            if (verdict.failure() != null) {
                System.err.println("FAILED " + suite.suiteName() + ": " + verdict.test());
                verdict.failure().printStackTrace();
            }
            tests.add(DynamicTest.dynamicTest(verdict.test(), () -> judge(verdict)));
        };
        Pattern wanted = Pattern.compile(System.getProperty("sparkwebgpu.tests", ".*"), Pattern.DOTALL);
        List<String> chosen = new ArrayList<>();
        for (String test : Scala.list(suite.testNames())) {
            if (!wanted.matcher(test).matches()) {
                continue;
            }
            if (exclusions.containsKey(suite.suiteName() + ": " + oneLine(test))) {
                recorder.accept(new SuiteRun.Verdict(test, SuiteRun.Outcome.EXCLUDED, null));
            } else {
                chosen.add(test);
            }
        }
        try {
            SuiteRun.run(suite, chosen, recorder);
        } catch (Exception | LinkageError | AssertionError aborted) {
            recorder.accept(new SuiteRun.Verdict("(the suite as a whole)", SuiteRun.Outcome.FAILED, aborted));
        }
        return tests;
    }

    private static void judge(SuiteRun.Verdict verdict) throws Throwable {
        switch (verdict.outcome()) {
            case FAILED -> throw verdict.failure();
            case EXCLUDED, SKIPPED_BY_SPARK ->
                Assumptions.abort(verdict.outcome().name());
            case PASSED, PASSED_ON_GPU -> {}
        }
    }

    /** The reason for each excluded test. In the file, tests are indented under their reason. */
    private static Map<String, String> exclusions() throws IOException {
        Map<String, String> reasons = new HashMap<>();
        String reason = "";
        for (String line : lines("excluded.txt")) {
            if (line.startsWith(" ")) {
                reasons.put(line.strip(), reason);
            } else {
                reason = line;
            }
        }
        return reasons;
    }

    private static String oneLine(String text) {
        return text.replaceAll("\\s+", " ").strip();
    }

    private static List<String> lines(String resource) throws IOException {
        try (InputStream file = SparkSuitesTest.class.getResourceAsStream("/" + resource)) {
            return new String(file.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .toList();
        }
    }
}
