package dev.sparkwebgpu.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class SearchJobTest {
    @Test
    void runsEachTrialUnderItsSettingsAndOutlivesOneThatFails(@TempDir Path folder) throws Exception {
        SparkSubmit.run(
                        folder,
                        List.of("--master=local[2]", "--class=" + SearchJob.class.getName()),
                        SparkSubmit.BENCHMARK_JAR,
                        "--data=data",
                        "--scale=0.002",
                        "--queries=q6",
                        "--vary=spark.sql.shuffle.partitions=2,0")
                .assertStatus(0)
                .assertPrints("{spark.sql.shuffle.partitions=0}: failed");
        assertEquals(
                List.of("spark.sql.shuffle.partitions=2"),
                Files.readAllLines(folder.resolve("best.properties")).stream()
                        .filter(line -> !line.startsWith("#"))
                        .toList());
    }
}
