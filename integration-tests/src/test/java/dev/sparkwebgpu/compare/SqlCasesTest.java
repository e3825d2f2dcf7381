package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sparkwebgpu.kernels.device.Capability;
import dev.sparkwebgpu.runtime.spark.SparkVersion;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;

/**
 * Runs each file of {@code sql-cases/}: a comment, then statements that end in a semicolon at the end of a line. Each
 * query must give Spark's rows or error, and run all on the GPU unless a comment before it says otherwise. In
 * {@code A ==> B}, A with the plugin must give what B gives without it.
 */
class SqlCasesTest {
    private static final int SAMPLING = Integer.getInteger("sparkwebgpu.sampling", 1);

    private static final Pattern MARK = Pattern.compile("(?m)^-- runs: (.*)$");
    private static final String ANY_ORDER = "-- The order of ties is open.";
    private static final String BY_PARTITIONS = "-- Spark's answer depends on the number of partitions.";
    private static final String KEEPS_SUBNORMALS = "on a GPU that keeps subnormals";
    private static final String WITH_HOST_ROWS = "with host rows";
    private static final String PARTLY_ON_SPARK = "partly on Spark";
    private static final String ALL_ON_GPU = "on the GPU";

    @TestFactory
    Stream<DynamicTest> cases() throws Exception {
        URI folder = getClass().getResource("/sql-cases").toURI();
        Map<String, String> scripts = new TreeMap<>();
        try (FileSystem jar = folder.getScheme().equals("jar") ? FileSystems.newFileSystem(folder, Map.of()) : null;
                Stream<Path> files = Files.list(Path.of(folder))) {
            for (Path file : files.toList()) {
                scripts.put(file.getFileName().toString(), Files.readString(file));
            }
        }
        Map<String, Map<Integer, Result>> answers = new HashMap<>();
        return Arrays.stream(DeviceProfile.values())
                .filter(profile -> profile.name().matches(System.getProperty("sparkwebgpu.profiles", ".*")))
                .flatMap(profile -> scripts.entrySet().stream()
                        .filter(script -> script.getKey().matches(System.getProperty("sparkwebgpu.cases", ".*")))
                        .filter(script -> profile == DeviceProfile.ADAPTERS_OWN
                                || script.getKey().hashCode() % SAMPLING == 0)
                        .map(script -> DynamicTest.dynamicTest(
                                script.getKey() + " at " + profile,
                                () -> run(
                                        script.getValue(),
                                        profile,
                                        answers.computeIfAbsent(script.getKey(), name -> new HashMap<>())))));
    }

    /** Spark answers once for all profiles. Only the first has adaptive execution and several partitions, so other plans are tried too. */
    private static void run(String script, DeviceProfile profile, Map<Integer, Result> answers) {
        List<Executable> checks = new ArrayList<>();
        try (Session session = new Session(profile)) {
            if (profile != DeviceProfile.ADAPTERS_OWN) {
                session.set("spark.sql.adaptive.enabled", false).set("spark.sql.shuffle.partitions", 1);
            }
            for (String commented : script.split("(?m);$", -1)) {
                String statement = commented.replaceAll("(?m)^--.*$", "").strip();
                if (statement.matches("(?is)(SELECT|WITH)\\b.*")) {
                    List<String> forms = List.of(statement.split("==>", -1));
                    boolean isOwnAnswer = !answers.containsKey(checks.size()) || commented.contains(BY_PARTITIONS);
                    if (isOwnAnswer) {
                        answers.put(
                                checks.size(), session.withoutPlugin(() -> session.query(forms.get(forms.size() - 1))));
                    }
                    Result answer = answers.get(checks.size());
                    Supplier<Dataset<Row>> query = () -> session.spark().sql(forms.get(0));
                    // An answer from another profile had other partitions, which decide the order after a shuffle.
                    boolean orderIsOpen = forms.size() > 1
                            || commented.contains(ANY_ORDER)
                            || (!isOwnAnswer
                                    && !answer.nodes(ShuffleExchangeExec.class).isEmpty()
                                    && !endsInOrderBy(statement));
                    Result result = orderIsOpen
                            ? session.compare(statement, answer, query, false)
                            : session.compare(statement, answer, query);
                    String expected = MARK.matcher(commented)
                            .results()
                            .map(mark -> mark.group(1))
                            .findFirst()
                            .orElse(ALL_ON_GPU);
                    List<String> places = Stream.of(expected.split(", or "))
                            .map(SqlCasesTest::onThisDevice)
                            .toList();
                    checks.add(() -> assertTrue(
                            places.contains(where(result))
                                    || dependsOnVersion(result)
                                    || lacksInt64(result)
                                    || isTooNew(answer)
                                    || staysInStages(result, places),
                            () -> statement + "\nExpected to run " + expected + ", but ran " + where(result) + "\n"
                                    + result.reasons() + result.hostReasons() + result.replayCauses()));
                } else if (statement.matches("(?is)(CACHE|CREATE TABLE|INSERT)\\b.*") && script.contains("==>")) {
                    // Such a case checks what the plugin has stored against its source.
                    setUp(() -> session.spark().sql(statement));
                } else if (!statement.isEmpty()) {
                    setUp(() -> session.run(statement));
                }
            }
        }
        assertFalse(checks.isEmpty());
        assertAll(checks);
    }

    /** Skips a case whose tables need Spark 4. */
    private static void setUp(Runnable statement) {
        try {
            statement.run();
        } catch (Exception failure) { // Scala throws checked exceptions without declaring them.
            assumeFalse(!Session.IS_SPARK_4 && failure instanceof AnalysisException, failure::getMessage);
            throw failure;
        }
    }

    /** Other defaults make other rows doubtful, but leave no more operators to Spark. */
    private static boolean staysInStages(Result result, List<String> places) {
        return Session.HAS_OLD_DEFAULTS
                && (!where(result).endsWith("on Spark")
                        || (places.stream().anyMatch(place -> place.endsWith(PARTLY_ON_SPARK))
                                && !result.stages().isEmpty()));
    }

    /** Whether Spark 3.5 cannot even plan a query. */
    private static boolean isTooNew(Result answer) {
        return !Session.IS_SPARK_4 && answer.nodes().isEmpty();
    }

    private static boolean endsInOrderBy(String query) {
        String outer = query.replaceAll("\\([^()]*\\)", "");
        return outer.equals(query) ? query.contains("ORDER BY") : endsInOrderBy(outer);
    }

    private static String onThisDevice(String mark) {
        if (!mark.endsWith(KEEPS_SUBNORMALS)) {
            return mark;
        }
        String place = mark.equals(KEEPS_SUBNORMALS)
                ? ALL_ON_GPU
                : mark.replace(KEEPS_SUBNORMALS, "").strip();
        return Session.device().capabilities().contains(Capability.SUBNORMALS) ? place : WITH_HOST_ROWS;
    }

    /** Marks are for devices with 64-bit integers. On any other, work must be left to Spark beforehand, and not replayed. */
    private static boolean lacksInt64(Result result) {
        return !Session.device().capabilities().contains(Capability.INT64) && result.total("replaysForDevice") == 0;
    }

    /** A case's marks are for the versions of Spark that have a kernel for all its functions. */
    private static boolean dependsOnVersion(Result result) {
        return Stream.concat(result.reasons().stream(), result.hostReasons().stream())
                .anyMatch(reason -> Result.isOfThisVersion(reason)
                        || (!SparkVersion.SETS_ARE_ORDERED_BY_HASH && reason.contains("collect_set")));
    }

    private static String where(Result result) {
        if (result.stages().isEmpty()) {
            return "on Spark";
        }
        // A task that fails reports no metrics.
        boolean counted = result.error().isEmpty();
        if (counted && result.replayedBatches() > 0) {
            return result.reasons().isEmpty() ? "with a replay" : "with a replay and " + PARTLY_ON_SPARK;
        }
        if (counted && result.gpuBatches() == 0) {
            return "on no rows";
        }
        if (!result.reasons().isEmpty()) {
            return PARTLY_ON_SPARK;
        }
        boolean usesHost = counted
                ? result.hostExpressionRows() > 0
                : !result.hostReasons().isEmpty();
        return usesHost ? WITH_HOST_ROWS : ALL_ON_GPU;
    }
}
