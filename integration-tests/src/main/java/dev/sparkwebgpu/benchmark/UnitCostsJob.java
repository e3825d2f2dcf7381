package dev.sparkwebgpu.benchmark;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Measures what each kind of work costs one core for one row. Placement by cost rests on these figures. */
@Command(
        name = "spark-submit --class dev.sparkwebgpu.benchmark.UnitCostsJob spark-webgpu-benchmark.jar",
        description = "Measures the costs from which placement=auto estimates.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class UnitCostsJob implements Callable<Integer> {
    /** The cost of {@code units} of something is that of a query less that of a simpler one. */
    private record Probe(String name, int units, Measured with, Measured without) {}

    private record Measured(String sql, boolean onGpu) {}

    private static final int TEXT_BYTES = 256;
    private static final int ELEMENTS = 50;
    private static final String PAIRS = "select a, b from t join range(" + ELEMENTS + ") on b + id = c";
    private static final String TABLE = """
            select xxhash64(id) a, xxhash64(id, 1) % 1000000 b, id % 100000 c, int(id % 1000) k,
              cast(hash(id) % 100000 * 0.01 as decimal(12, 2)) price, cast(id % 10 * 0.01 as decimal(12, 2)) rate,
              timestamp_seconds(1600000000 + id * 7) at, 'item ' || id % 5000 s, repeat(sha2(string(id), 256), 4) text
            from range(0, :rows, 1, 1)""";
    private static final String REGEX = "select regexp_extract(%s, '([0-9]+)$') from t";
    private static final String JSON_PATH =
            "select get_json_object(concat('{\"a\":\"', %s, '\",\"b\":1}'), '$.b') from t";
    private static final String ROWS = "(select id a, id + 1 b, id + 2 c, id + 3 d, id + 4 e from range(0, %d, 1, 1))";

    @Option(names = "--data", required = true, paramLabel = "FOLDER", description = "Where the table is generated.")
    String data;

    @Option(names = "--rows", paramLabel = "N", defaultValue = "2000000", description = "Default: ${DEFAULT-VALUE}.")
    long rows;

    @Option(names = "--passes", paramLabel = "N", defaultValue = "4", description = "Default: ${DEFAULT-VALUE}.")
    int passes;

    @Option(names = "--help", usageHelp = true, description = "Show this text.")
    boolean help;

    @Spec
    CommandSpec command;

    private final Map<Measured, Double> nanosPerRow = new HashMap<>();

    public static void main(String[] arguments) {
        Commands.run(new UnitCostsJob(), arguments);
    }

    @Override
    public Integer call() {
        if (rows < 1 || passes < 1) {
            throw new UsageException(
                    "--rows and --passes must be at least 1, but they are %d and %d.".formatted(rows, passes));
        }
        SparkSession spark = Commands.startSession("spark-webgpu unit costs");
        PrintWriter out = command.commandLine().getOut();
        prepare(new DataFolder(spark, data, out));
        out.println("| Work | Nanoseconds |\n|---|---|");
        for (Probe probe : probes(spark.conf().get("spark.plugins", "").contains(Engine.PLUGIN_CLASS))) {
            double nanos = measure(spark, probe.with()) - measure(spark, probe.without());
            out.println(String.format(Locale.ROOT, "| %s | %.1f |", probe.name(), nanos / probe.units()));
        }
        return ExitCode.OK;
    }

    private void prepare(DataFolder folder) {
        SparkSession spark = folder.spark();
        String name = "unit-costs-" + rows;
        Dataset<Row> table = folder.table(name, () -> spark.sql(TABLE, Map.<String, Object>of("rows", rows)));
        table.createOrReplaceTempView("t");
        folder.table(name + "-csv", "csv", () -> table.drop("text", "at")).createOrReplaceTempView("lines");
        spark.catalog()
                .createTable(
                        "written",
                        "parquet",
                        table.selectExpr("a", "b", "c", "k").schema(),
                        Map.of("path", folder.makeFolder("output/" + name)));
        spark.udf().register("next", (UDF1<Long, Long>) value -> value + 1, DataTypes.LongType);
    }

    private List<Probe> probes(boolean withPlugin) {
        String two = "select a, b from t";
        String money = "select price, rate from t";
        String four = "select a, b, c, k from t";
        List<Probe> probes = new ArrayList<>(List.of(
                bySpark(
                        "Reading a Parquet value",
                        4,
                        "select max(a), max(b), max(c), max(k), max(price) from t",
                        "select max(k) from t"),
                bySpark(
                        "Reading a byte of text",
                        TEXT_BYTES,
                        "select max(octet_length(text)) from t",
                        "select max(octet_length(s)) from t"),
                bySpark("Reading a value of CSV", 6, "select * from lines", "select a from lines"),
                bySpark("Writing a Parquet value", 4, "insert overwrite written " + four, four),
                bySpark("Calling a user's function", 1, "select next(b) from t", "select b from t"),
                bySpark("Plain arithmetic", 4, "select a, (b * 3 + 1) * 5 - 7 from t", two),
                bySpark("Decimal arithmetic", 3, "select price, price * (1 - rate) * rate from t", money),
                bySpark(
                        "A decimal division",
                        1,
                        "select rate, price / (rate + 1) from t",
                        "select price, rate + 1 from t"),
                bySpark("A function of text", 3, "select upper(concat(substr(s, 2), 'x')) from t", "select s from t"),
                bySpark("A function of time", 2, "select year(at), hour(at) from t", "select at from t"),
                bySpark("A function of doubles", 2, "select ln(sin(b)) from t", "select b from t"),
                bySpark(
                        "Writing a time by a pattern",
                        1,
                        "select date_format(at, 'yyyy-MM-dd HH:mm') from t",
                        "select at from t"),
                bySpark("A format of numbers", 1, "select to_char(price, 'S9,990.00') from t", "select price from t"),
                bySpark(
                        "A record of CSV in 20 bytes",
                        1,
                        "select from_csv(concat(s, ',', s), 'x string, y string') from t",
                        "select s from t"),
                bySpark("A regular expression on 10 bytes", 1, REGEX.formatted("s"), "select s from t"),
                bySpark("A regular expression on 256 bytes", 1, REGEX.formatted("text"), "select text from t"),
                bySpark("A digest of 10 bytes", 1, "select sha2(s, 256) from t", "select s from t"),
                bySpark("A digest of 256 bytes", 1, "select sha2(text, 256) from t", "select text from t"),
                bySpark("A JSON path in 25 bytes", 1, JSON_PATH.formatted("s"), "select s from t"),
                bySpark("A JSON path in 270 bytes", 1, JSON_PATH.formatted("text"), "select text from t"),
                bySpark("Finding a group", 1, "select k, max(b) from t group by k", "select max(k), max(b) from t"),
                bySpark(
                        "A decimal sum",
                        2,
                        "select sum(price), sum(rate) from t",
                        "select count(price), count(rate) from t"),
                bySpark(
                        "Probing a broadcast",
                        1,
                        "select a, b from t join range(5000) on k = id",
                        "select a, b, k from t"),
                bySpark(
                        "Collecting a value",
                        1,
                        "select k % 4, size(collect_list(b)) from t group by 1",
                        "select k % 4, max(b) from t group by 1"),
                bySpark("Sketching a value", 1, "select approx_count_distinct(a) from t", "select max(a) from t"),
                bySpark("Summarising a value", 1, "select percentile_approx(a, 0.5) from t", "select max(a) from t"),
                bySpark(
                        "An element in a lambda",
                        ELEMENTS,
                        "select aggregate(array_repeat(b, " + ELEMENTS + "), 0L, (sum, x) -> sum + x) from t",
                        "select b from t"),
                bySpark("A pair of rows", ELEMENTS, PAIRS, "select a, b from t"),
                bySpark("Sorting a row", 1, two + " sort by a", two),
                bySpark("Shuffling a row", 1, two + " distribute by a", two),
                bySpark(
                        "A window function",
                        1,
                        "select a, rank() over (partition by b order by a) from t",
                        two + " distribute by b sort by b, a")));
        if (withPlugin) {
            String generated = ROWS.formatted(rows);
            probes.addAll(List.of(
                    withStage(
                            "A value from rows to the device",
                            5,
                            "select max(a), max(b), max(c), max(d), max(e) from (select hash(a) a, hash(b) b, hash(c) c, hash(d) d, hash(e) e from "
                                    + generated + " tablesample (100 percent))"),
                    withStage(
                            "A Parquet value there and back, over Spark's reading",
                            5,
                            "select a, b, c, k, price from t where b <> 1"),
                    withStage(
                            "A byte of text there and back, over Spark's reading",
                            TEXT_BYTES,
                            "select text from t where b <> 1")));
        }
        return probes;
    }

    private static Probe bySpark(String name, int units, String with, String without) {
        return new Probe(name, units, new Measured(with, false), new Measured(without, false));
    }

    private static Probe withStage(String name, int units, String sql) {
        return new Probe(name, units, new Measured(sql, true), new Measured(sql, false));
    }

    /** The least of some passes. Only the tasks' own threads count, so a software driver's do not. */
    private double measure(SparkSession spark, Measured query) {
        Engine engine = query.onGpu()
                ? new Engine("webgpu", Map.of("spark.webgpu.enabled", "true", "spark.webgpu.placement", "always"))
                : Engine.SPARK;
        return nanosPerRow.computeIfAbsent(
                query,
                unused -> engine.apply(
                        spark,
                        () -> IntStream.range(0, passes)
                                .mapToDouble(pass -> (double) cpuNanos(spark, query.sql()) / rows)
                                .min()
                                .orElseThrow()));
    }

    private static long cpuNanos(SparkSession spark, String sql) {
        try (var recorder = new PlanRecorder(spark);
                var times = new TimeProfile(spark.sparkContext())) {
            Sink.NOOP.drain(spark.sql(sql));
            // This waits for Spark's listeners.
            recorder.plans();
            return times.taskCpuNanos();
        }
    }
}
