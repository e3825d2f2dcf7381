package dev.sparkwebgpu.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.compare.Session;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where the awkward queries run when their tables are taken to be large. */
class AwkwardQueryTest {
    private static final double SCALE = 0.01;

    @TempDir
    static Path folder;

    /** The factors make the tables those of scale 10, but for the one that is to stay tiny. */
    @ParameterizedTest
    @CsvSource({
        "tiny, 1, too small",
        "first_rows, 1000, too small",
        "unsupported, 1000, too little work",
        "wide_strings, 1000, too",
        "small_files, 10, too small"
    })
    void staysWithSpark(String name, double factor, String reason) {
        try (Session session = new Session().placeByCost(factor)) {
            DataFolder data = new DataFolder(session.spark(), folder.toString(), new PrintWriter(Writer.nullWriter()));
            Workload workload = Workloads.named(List.of(name)).get(0);
            Variant variant = session.withoutPlugin(() -> workload.prepare(data, SCALE, List.of(Engine.WEBGPU)))
                    .get(0);

            Run run = new Runner(session.spark(), 1).run(name, workload.sink(), variant, 1);

            assertEquals(0, run.operators().gpu(), run.operators()::summary);
            assertTrue(
                    run.operators().left().keySet().stream().anyMatch(given -> given.contains(reason)),
                    run.operators()::summary);
            assertTrue(run.answer().rows() > 0);
        }
    }
}
