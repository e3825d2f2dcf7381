package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.WebGpuPlugin;
import dev.sparkwebgpu.kernels.device.AdapterInfo;
import dev.sparkwebgpu.kernels.device.Adapters;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.runtime.env.Devices;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.env.Setting;
import dev.sparkwebgpu.runtime.env.Settings;
import dev.sparkwebgpu.runtime.spark.SparkVersion;
import java.io.Closeable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.spark.SparkContext;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.util.QueryExecutionListener;
import org.apache.spark.util.Utils;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** A new session and database in a local Spark that has the plugin. It compares the plugin's answers with Spark's. */
public final class Session implements AutoCloseable {
    /** A factor for {@link #placeByCost} at which any file is large. */
    public static final double HUGE = 1e6;

    public static final boolean IS_SPARK_4 = SparkVersion.isAtLeast(4, 0);

    /** Whether sessions keep the defaults of Spark 3.5. The tests' claims of where work runs assume those of Spark 4. */
    static final boolean HAS_OLD_DEFAULTS = Boolean.getBoolean("sparkwebgpu.oldDefaults");

    private static final Pattern NEW_IN_SPARK_4 = Pattern.compile(
            "\\b(try_url_decode|try_parse_url|(day|month)name|try_make_timestamp\\w*|quote|\\w*valid\\w*_utf8|listagg|parse_json)\\(");
    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static SparkSession root;

    private final SparkSession spark;
    private final String database = "test" + DATABASES.incrementAndGet();

    public Session() {
        this(DeviceProfile.ADAPTERS_OWN);
    }

    public Session(DeviceProfile profile) {
        this(root().newSession(), profile);
    }

    /** A session that has another library's rules beside the plugin's. */
    static Session with(Function1<SparkSessionExtensions, BoxedUnit> extensions, Map<String, Object> settings) {
        root();
        return new Session(
                TestApi.create(SparkSession.builder().withExtensions(extensions).config(settings)),
                DeviceProfile.ADAPTERS_OWN);
    }

    private Session(SparkSession spark, DeviceProfile profile) {
        this.spark = spark;
        profile.applyTo(spark);
        run("CREATE DATABASE " + database, "USE " + database);
    }

    /** Gives new sessions a Spark with other settings, until the result is closed. A JVM holds only one at a time. */
    public static synchronized Closeable restartWith(Map<String, Object> settings) {
        SparkSession.getDefaultSession().foreach(running -> {
            running.stop();
            return running;
        });
        root = builder().config(settings).getOrCreate();
        return root::stop;
    }

    private static synchronized SparkSession root() {
        if (root == null || root.sparkContext().isStopped()) {
            root = builder().getOrCreate();
        }
        return root;
    }

    private static SparkSession.Builder builder() {
        String ofOldTimes = HAS_OLD_DEFAULTS ? "EXCEPTION" : "CORRECTED";
        return SparkSession.builder()
                .master("local[2]")
                .config("spark.plugins", WebGpuPlugin.class.getName())
                .config(Setting.ADAPTER.key(), adapter())
                .config(Setting.PLACEMENT.key(), "always")
                .config("spark.ui.enabled", false)
                .config("spark.sql.ansi.enabled", !HAS_OLD_DEFAULTS)
                .config("spark.sql.legacy.timeParserPolicy", ofOldTimes)
                .config("spark.sql.parquet.datetimeRebaseModeInRead", ofOldTimes)
                .config("spark.sql.parquet.int96RebaseModeInRead", ofOldTimes)
                // The tests' tables have ancient dates.
                .config("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED")
                .config("spark.sql.parquet.int96RebaseModeInWrite", "CORRECTED")
                .config("spark.sql.legacy.createHiveTableByDefault", false)
                // Spark 3.5 takes a turn for each level of Detours.onSpark.
                .config("spark.sql.analyzer.maxIterations", 500)
                // Generated code is then compiled once for all sessions.
                .config("spark.sql.artifact.isolation.enabled", false)
                .config("spark.sql.codegen.cache.maxEntries", 5000)
                .config("spark.sql.ui.retainedExecutions", 10)
                .config("spark.log.level", System.getProperty("spark.log.level", "OFF"))
                .config("spark.sql.warehouse.dir", Utils.createTempDir().toString())
                .config("spark.sql.shuffle.partitions", 2)
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.datetime.java8API.enabled", true);
    }

    /** The metrics of all tasks that succeed while some work runs. */
    List<TaskMetrics> metricsOf(Runnable work) {
        List<TaskMetrics> metrics = new CopyOnWriteArrayList<>();
        SparkListener listener = new SparkListener() {
            @Override
            public void onTaskEnd(SparkListenerTaskEnd end) {
                if (end.taskInfo().successful()) {
                    metrics.add(end.taskMetrics());
                }
            }
        };
        SparkContext context = spark.sparkContext();
        assertDoesNotThrow(() -> context.listenerBus().waitUntilEmpty());
        context.addSparkListener(listener);
        work.run();
        assertDoesNotThrow(() -> context.listenerBus().waitUntilEmpty());
        context.removeSparkListener(listener);
        return metrics;
    }

    /** The plans of the queries and commands that succeed while some work runs. A command's own plan hides those that it starts. */
    List<Result> commandsOf(Runnable work) {
        List<Result> commands = new CopyOnWriteArrayList<>();
        QueryExecutionListener listener = new QueryExecutionListener() {
            @Override
            public void onSuccess(String action, QueryExecution query, long nanos) {
                commands.add(Result.ofPlan(query));
            }

            @Override
            public void onFailure(String action, QueryExecution query, Exception failure) {}
        };
        metricsOf(() -> {
            spark.listenerManager().register(listener);
            work.run();
        });
        spark.listenerManager().unregister(listener);
        return commands;
    }

    /** A hardware GPU where there is one. */
    public static String adapter() {
        return Adapters.list().stream().allMatch(AdapterInfo::software) ? Adapters.SOFTWARE : Adapters.AUTO;
    }

    /** The device of sessions that lower no limit. */
    public static GpuDevice device() {
        return Devices.get(Settings.of(root().sessionState().conf()).deviceOptions());
    }

    public SparkSession spark() {
        return spark;
    }

    public Session set(String key, Object value) {
        spark.conf().set(key, value.toString());
        return this;
    }

    /** Leaves placement to the costs, with files taken for this many times their size. Shuffles that have run keep their own. */
    public Session placeByCost(double factor) {
        return set(Setting.PLACEMENT.key(), "auto").set("spark.sql.sources.fileCompressionFactor", factor);
    }

    /** Whether this version of Spark has all the functions that an expression or a query calls. */
    static boolean hasFunctionsOf(String sql) {
        return IS_SPARK_4 || !NEW_IN_SPARK_4.matcher(sql).find();
    }

    /** Runs statements without the plugin. */
    public Session run(String... statements) {
        return withoutPlugin(() -> {
            Arrays.stream(statements).forEach(spark::sql);
            return this;
        });
    }

    public <T> T withoutPlugin(Supplier<T> work) {
        SparkSession.setActiveSession(spark);
        set(Setting.ENABLED.key(), false);
        try {
            return work.get();
        } finally {
            set(Setting.ENABLED.key(), true);
        }
    }

    /** Runs a query with the plugin alone. */
    public Result query(String sql) {
        return query(() -> spark.sql(sql));
    }

    public Result query(Supplier<Dataset<Row>> query) {
        SparkSession.setActiveSession(spark);
        return Result.of(query);
    }

    public Result compare(String sql) {
        return compare(sql, () -> spark.sql(sql));
    }

    /**
     * Asserts that the plugin gives Spark's rows or Spark's error. The order of rows counts too, unless a shuffle with
     * no ORDER BY leaves it open.
     */
    public Result compare(String name, Supplier<Dataset<Row>> query) {
        return compare(name, withoutPlugin(() -> Result.of(query)), query);
    }

    /** The same for a query that must succeed on Spark. Spark answers it only once, and {@code answers} keeps that. */
    Result compareWithKept(Map<String, Result> answers, String sql) {
        Result expected = answers.computeIfAbsent(sql, key -> withoutPlugin(() -> query(sql)));
        assertEquals("", expected.message());
        return compare(sql, expected, () -> spark.sql(sql));
    }

    /** The same, with an answer that Spark has given before. */
    Result compare(String name, Result expected, Supplier<Dataset<Row>> query) {
        boolean ordered = name.toUpperCase(Locale.ROOT).contains("ORDER BY")
                || expected.nodes(ShuffleExchangeExec.class).isEmpty();
        return compare(name, expected, query, ordered);
    }

    /** Asserts that the plugin gives Spark's error, or Spark's rows in the order that Spark has on one machine. */
    Result compareInOrder(String name, Supplier<Dataset<Row>> query) {
        return compare(name, withoutPlugin(() -> Result.of(query)), query, true);
    }

    Result compare(String name, Result expected, Supplier<Dataset<Row>> query, boolean ordered) {
        assertEquals(List.of(), expected.stages(), name);
        Result actual = query(query);
        Supplier<String> context = () -> name + "\n" + actual.plan() + "\n" + expected.message() + actual.message();
        assertEquals(expected.error(), actual.error(), context);
        List<String> wanted =
                ordered ? expected.rows() : expected.rows().stream().sorted().toList();
        List<String> given =
                ordered ? actual.rows() : actual.rows().stream().sorted().toList();
        for (int row = 0; row < Math.min(wanted.size(), given.size()); row++) {
            int at = row;
            assertEquals(wanted.get(row), given.get(row), () -> "Row " + at + " of " + context.get());
        }
        assertEquals(wanted.size(), given.size(), context);
        return actual;
    }

    /** Runs a query that was planned for the GPU, as an executor that has none would. Its order of rows counts. */
    void compareWithNoDevice(String sql) {
        set("spark.sql.adaptive.enabled", false);
        List<String> expected = withoutPlugin(() -> query(sql)).rows();
        Dataset<Row> planned = spark.sql(sql);
        planned.queryExecution().executedPlan();
        String adapter = spark.conf().get(Setting.ADAPTER.key());
        Result result = set(Setting.ADAPTER.key(), "no such card").query(() -> planned);
        set(Setting.ADAPTER.key(), adapter);
        assertEquals(expected, result.rows(), result::message);
        assertEquals(0, result.gpuBatches());
        assertTrue(result.replayedBatches() > 0);
    }

    /** Writes one Parquet file of {@link EdgeValues}, with the number of each row as {@code n}. */
    static void writeEdgeValues(Path folder, long seed, int rows) {
        try (Session writer = new Session()) {
            writer.withoutPlugin(() -> {
                writer.spark
                        .createDataFrame(new EdgeValues(seed, false).rows(rows), EdgeValues.SCHEMA)
                        .coalesce(1)
                        .selectExpr("*", "int(monotonically_increasing_id()) n")
                        .write()
                        .parquet(folder.toString());
                return writer;
            });
        }
    }

    /** Makes a Parquet folder a view of the same name. */
    void view(Path folder) {
        spark.read()
                .parquet(folder.toString())
                .createOrReplaceTempView(folder.getFileName().toString());
    }

    /** Waits for what another thread brings about, and fails if that takes a minute. */
    public static void await(BooleanSupplier condition) {
        assertTrue(comesTrue(condition), "The wait timed out");
    }

    private static boolean comesTrue(BooleanSupplier condition) {
        long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() > deadline) {
                return false;
            }
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        return true;
    }

    /** Asserts that no Arrow or device memory is held. Tasks that a failure cancelled end a little after their job. */
    public static void assertNothingIsHeld() {
        comesTrue(() -> HostMemory.allocator().getAllocatedMemory() + Devices.reservedBytes() == 0);
        assertEquals(0, HostMemory.allocator().getAllocatedMemory(), "Arrow memory");
        assertEquals(0, Devices.reservedBytes(), "device memory");
    }

    @Override
    public void close() {
        run("DROP DATABASE " + database + " CASCADE");
        assertNothingIsHeld();
    }
}
