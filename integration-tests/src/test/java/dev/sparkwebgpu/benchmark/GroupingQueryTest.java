package dev.sparkwebgpu.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.compare.Session;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class GroupingQueryTest {
    private static final double SCALE = 0.002;

    @Test
    void eachGivesSparksAnswerOnTheGpu(@TempDir Path folder) {
        try (Session session = new Session()) {
            DataFolder data = new DataFolder(session.spark(), folder.toString(), new PrintWriter(Writer.nullWriter()));
            for (Workload workload : Workloads.named(List.of("groups"))) {
                Variant variant = session.withoutPlugin(() -> workload.prepare(data, SCALE, List.of(Engine.WEBGPU)))
                        .get(0);
                assertTrue(session.compare(workload.name(), variant.query())
                                .assertAllOnGpu()
                                .rows()
                                .size()
                        >= 100);
            }
            assertEquals(List.of("(101, 101, true, true)"), session.query("""
                            SELECT count(DISTINCT nvl(int_100, -1)), count(DISTINCT nvl(text_100, '')), count(price) < count(*),
                              count_if(int_skewed = 1) > 100 FROM keyed""").rows());
        }
    }
}
