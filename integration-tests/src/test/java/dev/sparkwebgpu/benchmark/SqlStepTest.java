package dev.sparkwebgpu.benchmark;

import static dev.sparkwebgpu.benchmark.SqlFileTest.assertRejected;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sparkwebgpu.compare.Session;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class SqlStepTest {
    private static final double SCALE = 0.001;

    private static Session session;
    private final StringWriter progress = new StringWriter();

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        session = new Session();
    }

    @AfterAll
    static void stop() {
        session.close();
    }

    private DataFolder data() {
        return new DataFolder(session.spark(), folder.resolve("Ann's data").toString(), new PrintWriter(progress));
    }

    private List<Run> run(List<? extends Workload> steps, Engine... engines) {
        List<Run> runs = new ArrayList<>();
        for (Workload step : steps) {
            for (Variant variant : step.prepare(data(), SCALE, List.of(engines))) {
                runs.add(new Runner(session.spark(), 1).run(step.name(), step.sink(), variant, 1));
            }
        }
        return runs;
    }

    private List<Run> run(String sql) {
        return run(SqlSetUp.steps(SqlFile.parse("f", sql), SqlSetUp.Prelude.NONE), Engine.SPARK);
    }

    @Test
    void pipelinesGiveSparksAnswersOnDataThatIsGeneratedOnce() {
        assumeTrue(Session.IS_SPARK_4, "The data comes from a function that is written in SQL");
        List<Workload> steps = Workloads.named(List.of("pipelines"));
        for (Workload step : steps) {
            if (step.sink() == Sink.NOOP) {
                Variant variant =
                        step.prepare(data(), SCALE, List.of(Engine.SPARK)).get(0);
                assertTrue(variant.query().get().columns().length > 0, step.name());
            }
        }
        dropTables();
        assertTrue(progress.toString().contains("Generating"));
        progress.getBuffer().setLength(0);

        List<Run> runs =
                run(Workloads.named(List.of("sketches", "udf", "partitioned_write")), Engine.SPARK, Engine.WEBGPU);
        dropTables();
        assertEquals("", progress.toString());
        assertTrue(Comparison.of(runs).answersAgree(), runs::toString);
        assertTrue(runs.stream().anyMatch(run -> run.gpuBatches() > 0), runs::toString);
        for (Run run : runs) {
            assertTrue(run.answer().rows() > 0, run::toString);
            assertTrue(run.variant().equals(Engine.WEBGPU.name()) || run.gpuBatches() == 0, run::toString);
        }
    }

    private static void dropTables() {
        session.spark().sql("drop table default.copied");
        session.spark().sql("drop table default.by_day");
    }

    @Test
    void aStepSeesTheViewsOfItsPlaceInTheFile() {
        List<Run> runs = run("""
                create temp view numbers as select * from range(3);
                select * from numbers;
                create or replace temp view numbers as select * from range(5);
                select * from numbers;
                drop view numbers""");
        assertEquals(
                List.of(3L, 5L), runs.stream().map(run -> run.answer().rows()).toList());
        assertFalse(session.spark().catalog().tableExists("numbers"));
    }

    @Test
    void answersLeaveOutWhatMayDiffer() {
        List<Run> runs = run("""
                -- exact
                select 0.3D, 1;
                -- last_bit
                -- unchecked: noise
                select 0.1D + 0.2D, rand() noise, 1;
                -- other
                select 0.31D, 1;
                -- written
                insert overwrite directory '%s' using parquet select 0.3D a, 1 b;
                -- command
                show tables""".formatted(folder.resolve("written")));
        assertEquals(runs.get(0).answer(), runs.get(1).answer());
        assertNotEquals(runs.get(0).answer(), runs.get(2).answer());
        assertEquals(runs.get(0).answer(), runs.get(3).answer());
        assertNull(runs.get(4).answer());
    }

    @Test
    void mistakesNameTheirLine() {
        assertRejected("f, line 2: [PARSE_SYNTAX_ERROR]", () -> run("select 1;\nselect 1 +)"));
        assertRejected("f, line 1: [TABLE_OR_VIEW_NOT_FOUND]", () -> run("cache table absent; select 1"));
        assertRejected("f, line 2: the unchecked column 'b'", () -> run("-- unchecked: b\nselect 1 a"));
    }
}
