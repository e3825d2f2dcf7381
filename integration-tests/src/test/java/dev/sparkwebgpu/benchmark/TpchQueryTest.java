package dev.sparkwebgpu.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks the tables and the queries against the answers that come with Trino's generator. */
class TpchQueryTest {
    private static final double SCALE_OF_THE_ANSWERS = 0.01;

    @TempDir
    static Path folder;

    private static LocalSpark local;
    private static DataFolder data;

    @BeforeAll
    static void start() {
        local = LocalSpark.start();
        data = openFolder();
    }

    private static DataFolder openFolder() {
        return new DataFolder(local.session(), folder.toString(), new PrintWriter(Writer.nullWriter()));
    }

    @AfterAll
    static void stop() {
        local.close();
    }

    static Stream<String> names() {
        return Workloads.named(List.of("tpch")).stream().map(Workload::name);
    }

    @ParameterizedTest
    @MethodSource("names")
    void givesTrinosAnswer(String name) throws IOException {
        Workload workload = Workloads.named(List.of(name)).get(0);
        Variant variant = workload.prepare(data, SCALE_OF_THE_ANSWERS, List.of(Engine.SPARK))
                .get(0);
        List<Row> rows = variant.query().get().collectAsList();

        List<String> expected = answerLines(name);
        assertEquals(expected.size(), rows.size());
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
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

    private static List<String> answerLines(String name) throws IOException {
        try (InputStream text = TpchTable.class.getResourceAsStream("queries/" + name + ".result")) {
            return new String(text.readAllBytes(), UTF_8).lines().skip(1).toList();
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
