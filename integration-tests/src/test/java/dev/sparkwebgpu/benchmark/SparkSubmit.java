package dev.sparkwebgpu.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A finished run of the Spark home's own spark-submit. */
record SparkSubmit(int status, String output) {
    static final String PLUGIN_JAR = System.getProperty("sparkwebgpu.jar");
    static final String BENCHMARK_JAR = System.getProperty("sparkwebgpu.benchmarkJar");

    static SparkSubmit run(Path folder, List<String> sparkOptions, String... jobArguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("sparkwebgpu.sparkHome"), "bin", "spark-submit")
                .toString());
        command.addAll(sparkOptions);
        command.addAll(List.of(jobArguments));
        Path log = Files.createTempFile(folder, "spark-submit", ".log");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean ended = process.waitFor(5, TimeUnit.MINUTES);
            assertTrue(ended, "spark-submit did not end:\n" + Files.readString(log));
            return new SparkSubmit(process.exitValue(), Files.readString(log));
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    SparkSubmit assertStatus(int expected) {
        assertEquals(expected, status, output);
        return this;
    }

    SparkSubmit assertPrints(String text) {
        assertTrue(output.contains(text), () -> "No '" + text + "' in:\n" + output);
        return this;
    }
}
