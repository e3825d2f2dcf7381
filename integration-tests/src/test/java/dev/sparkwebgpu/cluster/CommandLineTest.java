package dev.sparkwebgpu.cluster;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.benchmark.SparkSubmit;
import dev.sparkwebgpu.compare.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code java -jar} on the built jar, with no Spark. */
class CommandLineTest {
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    private static final String ADAPTER = "--adapter=" + Session.adapter();

    @TempDir
    Path folder;

    private SparkSubmit run(Map<String, String> environment, String... arguments) throws Exception {
        return SparkSubmit.execute(
                folder,
                environment,
                Stream.concat(Stream.of(JAVA, "-jar", SparkSubmit.PLUGIN_JAR), Stream.of(arguments))
                        .toList());
    }

    @Test
    void theDoctorTestsAndMeasuresTheDeviceAndLeavesNoFile() throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("temporary"));
        String output = run(
                        Map.of("JDK_JAVA_OPTIONS", "-Djava.io.tmpdir=" + temporary), "doctor", ADAPTER, "--verify=0")
                .assertStatus(0)
                .output();
        for (String line : List.of(
                "Adapter 0 .+",
                "Joins +passed on 5,000 rows",
                "Verification +passed",
                "maxBufferSize +\\d+",
                "Features .*shader-int64.*",
                "Self-test of 64-bit integers +passed",
                "Upload +\\d+\\.\\d GB/s.*",
                "Verdict +usable")) {
            assertTrue(output.lines().anyMatch(given -> given.matches(line)), output);
        }
        assertArrayEquals(new String[0], temporary.toFile().list());
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void withNoDriverTheDoctorSaysWhatToInstallAndNoGpuIsOffered() throws Exception {
        Map<String, String> noDriver = Map.of("VK_DRIVER_FILES", "/no/driver.json");
        run(noDriver, "doctor")
                .assertStatus(1)
                .assertPrints("jobs would run on the CPU")
                .assertPrints("mesa-vulkan-drivers");
        run(noDriver, "gpus").assertStatus(0).assertPrints("{\"name\": \"gpu\", \"addresses\": []}");
    }

    @Test
    void mistakesAreNamed() throws Exception {
        run(Map.of(), "docter").assertStatus(2).assertPrints("There is no command docter.");
        run(Map.of(), "gpus", "--shares=0").assertStatus(2).assertPrints("gpus does not take --shares=0.");
    }

    /** Each is mounted in a namespace of its own, which no other process sees. */
    @ParameterizedTest
    @CsvSource({"noexec, UnsatisfiedLinkError", "ro, Read-only file system", "size=1m, No space left on device"})
    @EnabledOnOs(OS.LINUX)
    void aTemporaryFolderThatCannotBeUsedIsNamed(String mountOption, String cause) throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("temporary"));
        List<String> mounted = List.of(
                "unshare",
                "--map-root-user",
                "--mount",
                "sh",
                "-c",
                "mount -t tmpfs -o \"$1\" none \"$0\" && shift && \"$@\"; ls -A \"$0\" | sed 's/^/Left behind: /'",
                temporary.toString(),
                mountOption);
        Function<List<String>, SparkSubmit> inside = command -> assertDoesNotThrow(() -> SparkSubmit.execute(
                folder,
                Map.of(),
                Stream.concat(mounted.stream(), command.stream()).toList()));
        Assumptions.assumeTrue(
                inside.apply(List.of("echo", "mounted")).output().equals("mounted\n"), "This user may not mount");

        SparkSubmit refused = inside.apply(List.of(
                        JAVA, "-Djava.io.tmpdir=" + temporary, "-jar", SparkSubmit.PLUGIN_JAR, "doctor", ADAPTER))
                .assertPrints("jobs would run on the CPU")
                .assertPrints(cause)
                .assertPrints("It is unpacked in " + temporary);
        assertFalse(refused.output().contains("Left behind"), refused.output());
        inside.apply(List.of(
                        JAVA,
                        "-Djava.io.tmpdir=" + temporary,
                        "-Djna.tmpdir=" + folder,
                        "-jar",
                        SparkSubmit.PLUGIN_JAR,
                        "doctor",
                        ADAPTER))
                .assertPrints("  usable");
    }
}
