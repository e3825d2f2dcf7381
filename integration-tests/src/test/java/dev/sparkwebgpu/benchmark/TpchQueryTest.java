package dev.sparkwebgpu.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sparkwebgpu.compare.Result;
import dev.sparkwebgpu.compare.Session;
import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.node.WebGpuStageExec;
import dev.sparkwebgpu.runtime.spark.Scala;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** All 22 queries on the GPU, against Spark's answers and those that come with Trino's generator. */
class TpchQueryTest {
    private static final double SCALE_OF_THE_ANSWERS = 0.01;
    private static final Pattern SPARKS_WORK =
            Pattern.compile("Filter|Project|.*Aggregate|.*Join|Sort|TakeOrdered.*|Exchange|RowToColumnar");

    @TempDir
    static Path folder;

    private static Session session;
    private static DataFolder data;

    @BeforeAll
    static void start() {
        // At this scale, that gives both kinds of join.
        session = new Session().set("spark.sql.autoBroadcastJoinThreshold", "40k");
        data = openFolder();
    }

    private static DataFolder openFolder() {
        return new DataFolder(session.spark(), folder.toString(), new PrintWriter(Writer.nullWriter()));
    }

    @AfterAll
    static void stop() {
        session.close();
    }

    static Stream<String> names() {
        return Workloads.named(List.of("tpch")).stream().map(Workload::name);
    }

    private static Supplier<Dataset<Row>> query(String name) {
        return session.withoutPlugin(() -> Workloads.named(List.of(name))
                        .get(0)
                        .prepare(data, SCALE_OF_THE_ANSWERS, List.of(Engine.SPARK)))
                .get(0)
                .query();
    }

    @ParameterizedTest
    @MethodSource("names")
    void givesSparksAnswerAndTrinos(String name) throws IOException {
        Supplier<Dataset<Row>> query = query(name);
        // No part passes q17's filter at this scale, and adaptive execution would drop the whole plan.
        session.set("spark.sql.adaptive.enabled", !name.equals("q17"));
        Result result = session.compare(name + ", with its ORDER BY", query).assertOnGpu();
        assertEquals(
                List.of(),
                result.nodes().stream()
                        .map(SparkPlan::nodeName)
                        .filter(SPARKS_WORK.asMatchPredicate())
                        .toList(),
                result::plan);
        List<String> expected = answerLines(name);
        assertEquals(expected.size(), result.collected().size());
        for (int i = 0; i < expected.size(); i++) {
            Row row = result.collected().get(i);
            String[] cells = expected.get(i).split("\\|", -1);
            for (int column = 0; column < row.size(); column++) {
                if (row.get(column) instanceof BigDecimal number) {
                    // Trino rounds averages to cents.
                    assertEquals(Double.parseDouble(cells[column]), number.doubleValue(), 0.0051, row::toString);
                } else {
                    assertEquals(
                            cells[column].strip(),
                            String.valueOf(row.get(column)).strip(),
                            row::toString);
                }
            }
        }
    }

    /** Without adaptive execution, whose plans depend on timing. {@code -Dsparkwebgpu.rewriteDocs=true} rewrites them. */
    @Test
    @Tag("checkout")
    void plansAreThoseCheckedIn() throws IOException {
        StringBuilder plans = new StringBuilder();
        session.set("spark.sql.adaptive.enabled", false);
        names().forEach(name -> outline(
                query(name).get().queryExecution().executedPlan(),
                "  ",
                plans.append(name).append('\n')));
        Path file = Path.of(
                System.getProperty("sparkwebgpu.docs", "../docs"),
                "../integration-tests/src/test/resources/tpch-plans.txt");
        if (Boolean.getBoolean("sparkwebgpu.rewriteDocs")) {
            Files.writeString(file, plans);
        }
        // Spark 3.5 pushes no subquery into a scan.
        if (Session.IS_SPARK_4) {
            assertEquals(Files.readString(file), plans.toString());
        }
        assertEquals(
                List.of(),
                plans.toString()
                        .lines()
                        .map(line -> line.strip().split(" ", -1)[0])
                        .filter(SPARKS_WORK.asMatchPredicate())
                        .toList());
    }

    private static void outline(SparkPlan plan, String indent, StringBuilder text) {
        boolean isShown = !(plan instanceof WholeStageCodegenExec || plan instanceof InputAdapter);
        if (isShown) {
            text.append(indent)
                    .append(
                            plan instanceof WebGpuStageExec
                                    ? "WebGpuStage"
                                    : plan.nodeName().strip());
            if (plan instanceof WebGpuStageExec stage) {
                text.append(stage.operators().bottomUp().stream()
                        .map(SparkPlan::nodeName)
                        .collect(Collectors.joining(" > ", " ", "")));
            }
            text.append('\n');
        }
        Stream.concat(Scala.list(plan.subqueries()).stream(), Scala.list(plan.children()).stream())
                .forEach(child -> outline(child, isShown ? indent + "  " : indent, text));
    }

    private static List<String> answerLines(String name) throws IOException {
        try (InputStream text = TpchTable.class.getResourceAsStream("queries/" + name + ".result")) {
            return new String(text.readAllBytes(), UTF_8).lines().skip(1).toList();
        }
    }

    /** The files count as those of scale 10 would on 16 cores. */
    @Test
    void placementByCostTakesEveryScanOfALargeLineitem() {
        session.set("spark.sql.adaptive.enabled", false)
                .set("spark.sql.autoBroadcastJoinThreshold", "1280k")
                .placeByCost(10 / SCALE_OF_THE_ANSWERS * 2 / 16);
        try {
            assertAll(Stream.concat(names(), Stream.of("select_where", "unpivot", "pivot"))
                    .map(name -> () -> {
                        SparkPlan plan = query(name).get().queryExecution().executedPlan();
                        assertFalse(
                                plan.exists(node -> !(node instanceof WebGpuStageExec)
                                        && node.children()
                                                .exists(child -> child instanceof FileSourceScanExec
                                                        && child.output()
                                                                .exists(column -> column.name()
                                                                        .startsWith("l_")))),
                                () -> name + "\n" + plan);
                    }));
        } finally {
            session.placeByCost(1)
                    .set(Setting.PLACEMENT.key(), "always")
                    .set("spark.sql.autoBroadcastJoinThreshold", "40k");
        }
    }

    @Test
    void moneyIsDecimal() {
        assertEquals(
                DataTypes.createDecimalType(12, 2),
                TpchData.table(data, "lineitem", SCALE_OF_THE_ANSWERS)
                        .schema()
                        .apply("l_extendedprice")
                        .dataType());
    }

    @Test
    void anUnfinishedTableIsGeneratedAgain() throws IOException {
        Path leftover =
                Files.createDirectories(folder.resolve("tpch-sf2/nation")).resolve("part-0.parquet");
        Files.writeString(leftover, "cut short");

        assertEquals(25, TpchData.table(openFolder(), "nation", 2).count());
        assertFalse(Files.exists(leftover));
    }
}
