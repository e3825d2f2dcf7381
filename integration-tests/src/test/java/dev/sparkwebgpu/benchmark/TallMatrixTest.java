package dev.sparkwebgpu.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sparkwebgpu.compare.Session;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class TallMatrixTest {
    @ParameterizedTest
    @ValueSource(strings = {"transpose_matrix_posexplode", "transpose_matrix_mllib"})
    void allVariantsGiveTheSameRows(String name, @TempDir Path folder) {
        assumeTrue(
                !name.endsWith("mllib")
                        || getClass().getResource("/org/apache/spark/mllib/linalg/distributed/BlockMatrix.class")
                                != null,
                "This Spark has no MLlib");
        try (Session session = new Session()) {
            DataFolder data = new DataFolder(session.spark(), folder.toString(), new PrintWriter(Writer.nullWriter()));
            Runner runner = new Runner(session.spark(), 1);
            List<Run> runs =
                    Workloads.named(List.of(name))
                            .get(0)
                            .prepare(data, 0.001, List.of(Engine.SPARK, Engine.WEBGPU))
                            .stream()
                            .map(variant -> runner.run(name, Sink.NOOP, variant, 1))
                            .toList();
            assertEquals(2000, runs.get(0).answer().rows());
            assertEquals(
                    Collections.nCopies(3, runs.get(0).answer()),
                    runs.stream().map(Run::answer).toList());
            // The GPU decodes one batch, and transposes one tile.
            assertEquals(List.of(0L, 0L, 2L), runs.stream().map(Run::gpuBatches).toList());
        }
    }
}
