package dev.sparkwebgpu.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class BenchmarkJobTest {
    private static final List<String> BENCHMARK = List.of(
            "--master=local[2]",
            "--conf=spark.some.password=hunter2",
            "--class",
            BenchmarkJob.class.getName(),
            SparkSubmit.BENCHMARK_JAR);

    @TempDir
    Path folder;

    @Test
    void measuresEnginesAndChecksThemAgainstAnotherJob() throws Exception {
        SparkSubmit.run(
                        folder,
                        BENCHMARK,
                        "--data=data",
                        "--scale=0.002",
                        "--queries=select_where,unpivot,pivot",
                        "--engine=spark",
                        "--engine=static:spark.sql.adaptive.enabled=false,spark.sql.shuffle.partitions=3",
                        "--output=reports/first.json")
                .assertStatus(0)
                .assertPrints("[12/12] pass 2, pivot, static")
                .assertPrints("| 3 queries");

        assertEquals(
                List.of("lineitem"),
                List.of(folder.resolve("data/tpch-sf0.002").toFile().list()));
        Path file = folder.resolve("reports/first.json");
        assertFalse(Files.readString(file).contains("hunter2"));
        Report report = Report.read(file);
        assertEquals(12, report.runs().size());
        assertTrue(report.runs().stream().allMatch(run -> run.seconds() > 0 && run.gpuBatches() == 0));
        List<Answer> answers =
                report.runs().stream().map(Run::answer).filter(Objects::nonNull).toList();
        assertEquals(10, answers.size(), "all but the first pass of select_where are checked");
        assertEquals(
                3,
                answers.stream().distinct().filter(answer -> answer.rows() > 0).count());

        var wrong =
                new Run("select_where", "wrong", 1, 1, 0, 0, 0, 0, new Answer(1, "1"), Map.of(), OperatorCounts.NONE);
        new Report("", Map.of(), List.of(), 0.002, List.of(wrong)).write(folder.resolve("other.json"));
        SparkSubmit second = SparkSubmit.run(
                        folder,
                        BENCHMARK,
                        "--data=data",
                        "--scale=0.002",
                        "--queries=select_where",
                        "--passes=1",
                        "--compare=reports/first.json",
                        "--compare=other.json")
                .assertStatus(1)
                .assertPrints("THE ANSWERS DIFFER");
        assertTrue(second.output().lines().anyMatch(line -> line.matches(".*first/static.* same .*")));
        assertTrue(second.output().lines().anyMatch(line -> line.matches(".*other/wrong.* different .*")));
        assertFalse(second.output().contains("Generating"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            --scale=1                      | Missing required option: '--data=FOLDER'
            --data=d --scale=0             | --scale must be above 0
            --data=d --scale=NaN           | --scale must be above 0
            --data=d --passes=-1           | --passes must not be negative
            --data=d --queries=q1,q23      | There is no query 'q23'
            --data=d --engine=a=b          | 'a=b' does not have the form NAME
            --data=d --engine=a:b          | 'b' does not have the form KEY=VALUE
            --sql=absent.sql               | There is no SQL file absent.sql
            --data=d --compare=absent.json | Cannot read the report absent.json
            """)
    void namesTheMistake(String arguments, String message) {
        assertRejected(message, arguments.split(" "));
    }

    @Test
    void rejectsAReportOfAnotherScale() {
        Path other = folder.resolve("other.json");
        new Report("", Map.of(), List.of(), 10, List.of()).write(other);
        assertRejected("was measured at scale 10.0, not 1.0", "--data=d", "--compare=" + other);
    }

    private static void assertRejected(String message, String... arguments) {
        var errors = new StringWriter();
        assertEquals(
                2,
                Commands.of(new BenchmarkJob()).setErr(new PrintWriter(errors)).execute(arguments));
        assertTrue(errors.toString().contains(message), errors::toString);
    }
}
