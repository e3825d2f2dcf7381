package dev.sparkwebgpu.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The command line's help and usage errors. Each runs in a JVM of its own, because {@link Main} exits. */
class MainTest {
    private record Outcome(int status, String output, String errors) {}

    @TempDir
    Path folder;

    private Outcome run(String arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), Main.class.getName()));
        Arrays.stream(arguments.split(" ", -1))
                .filter(argument -> !argument.isEmpty())
                .forEach(command::add);
        Path output = folder.resolve("output");
        Path errors = folder.resolve("errors");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectOutput(output.toFile()).redirectError(errors.toFile());
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        Process process = builder.start();
        try {
            assertTrue(process.waitFor(1, TimeUnit.MINUTES), "The command did not end");
            return new Outcome(process.exitValue(), Files.readString(output), Files.readString(errors));
        } finally {
            process.destroyForcibly();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--help", "gpus --shares=0 --help"})
    void helpGoesToStandardOutputWhateverElseIsGiven(String arguments) throws Exception {
        Outcome outcome = run(arguments);
        assertEquals(0, outcome.status(), outcome.errors());
        assertTrue(outcome.output().startsWith("Usage: "), outcome.output());
    }

    /** Standard output must stay empty, because Spark parses the output of {@code gpus}. */
    @ParameterizedTest
    @CsvSource({
        "'', A command is needed.",
        "--adapter=0 doctor, There is no command --adapter=0.",
        "doctor --shares=2, doctor does not take --shares=2.",
        "doctor --adapter=, doctor does not take --adapter=.",
        "doctor --imitate=amd, doctor does not take --imitate=amd.",
        "doctor --verify=2min, doctor does not take --verify=2min.",
        "gpus --shares=1000, gpus does not take --shares=1000."
    })
    void aMistakeIsNamedOnStandardErrorBeforeTheUsage(String arguments, String problem) throws Exception {
        Outcome outcome = run(arguments);
        assertEquals(2, outcome.status(), outcome.errors());
        assertEquals("", outcome.output());
        assertTrue(outcome.errors().contains(problem + "\n\nUsage: "), outcome.errors());
    }
}
