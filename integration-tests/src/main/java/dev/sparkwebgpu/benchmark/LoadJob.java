package dev.sparkwebgpu.benchmark;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs mixed queries from many threads for some time, checks every answer, and shows whether memory grows. */
@Command(
        name = "spark-submit --master local[N] --class dev.sparkwebgpu.benchmark.LoadJob",
        description = "Runs queries from many threads, and watches answers and memory.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class LoadJob implements Callable<Integer> {
    private static final int PERIODS = 10;

    @Option(names = "--data", required = true, paramLabel = "FOLDER", description = "Where generated tables are kept.")
    String dataFolder;

    @Option(
            names = "--scale",
            paramLabel = "N",
            defaultValue = "1",
            description = "TPC-H's scale factor. Default: ${DEFAULT-VALUE}.")
    double scale;

    @Option(
            names = "--queries",
            split = ",",
            paramLabel = "NAME",
            defaultValue = "tpch,unpivot,pivot,nightly_unwritten",
            description = "Default: ${DEFAULT-VALUE}.")
    List<String> queries;

    @Option(names = "--threads", paramLabel = "N", defaultValue = "16", description = "Default: ${DEFAULT-VALUE}.")
    int threads;

    @Option(names = "--seconds", paramLabel = "N", defaultValue = "300", description = "Default: ${DEFAULT-VALUE}.")
    int seconds;

    @Spec
    CommandSpec command;

    private record Case(String name, Variant variant, Answer expected) {}

    private final LongAdder answered = new LongAdder();
    private final LongAdder gpuBatches = new LongAdder();
    private final LongAdder replayedBatches = new LongAdder();
    private final Queue<String> faults = new ConcurrentLinkedQueue<>();

    public static void main(String[] arguments) {
        Commands.run(new LoadJob(), arguments);
    }

    @Override
    public Integer call() throws InterruptedException, IOException {
        if (!(scale > 0) || threads < 1 || seconds < 1) {
            throw new UsageException("--scale, --threads and --seconds must be above 0.");
        }
        List<Workload> workloads = Workloads.named(queries);
        PrintWriter out = command.commandLine().getOut();
        try (SparkSession spark = Commands.startSession("spark-webgpu load")) {
            if (!spark.sparkContext().isLocal()
                    || workloads.stream().anyMatch(workload -> workload.sink() == Sink.FILES)) {
                throw new UsageException(
                        "This job watches its own process, so it needs a local master, and queries that write nothing.");
            }
            List<Engine> engines =
                    Engine.choose(List.of(Engine.WEBGPU), spark.conf().get("spark.plugins", ""));
            DataFolder data = new DataFolder(spark, dataFolder, out);
            List<Case> cases = Engine.SPARK.apply(
                    spark,
                    () -> workloads.stream()
                            .map(workload -> {
                                Variant variant =
                                        workload.prepare(data, scale, engines).get(0);
                                return new Case(workload.name(), variant, sparksAnswer(variant, spark));
                            })
                            .toList());
            runAll(cases, out);
        }
        faults.forEach(out::println);
        out.printf(
                "%d queries, %d wrong or failed, %d GPU batches, %d replayed%n",
                answered.sum(), faults.size(), gpuBatches.sum(), replayedBatches.sum());
        return faults.isEmpty() && gpuBatches.sum() > 0 ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private static Answer sparksAnswer(Variant variant, SparkSession spark) {
        return Engine.SPARK
                .apply(
                        variant.session().orElse(spark),
                        () -> variant.check().apply(variant.query().get()))
                .orElseThrow();
    }

    private void runAll(List<Case> cases, PrintWriter out) throws InterruptedException {
        long start = System.nanoTime();
        long nanos = TimeUnit.SECONDS.toNanos(seconds);
        List<Thread> workers = IntStream.range(0, threads)
                .mapToObj(seed -> new Thread(() -> work(cases, new Random(seed), start + nanos)))
                .toList();
        workers.forEach(Thread::start);
        out.println("The most MiB in each period:");
        for (int period = 1; period <= PERIODS; period++) {
            try (var watch = new MemoryWatch()) {
                TimeUnit.NANOSECONDS.sleep(start + nanos / PERIODS * period - System.nanoTime());
                out.printf(
                        "%4d s, %5d queries, %d faults: %s%n",
                        (long) seconds * period / PERIODS, answered.sum(), faults.size(), watch);
            }
        }
        for (Thread worker : workers) {
            worker.join();
        }
        try (var watch = new MemoryWatch()) {
            out.println("At rest: " + watch);
        }
    }

    private void work(List<Case> cases, Random random, long end) {
        do {
            Case chosen = cases.get(random.nextInt(cases.size()));
            try {
                Dataset<Row> result = chosen.variant().query().get();
                Answer answer = chosen.variant().check().apply(result).orElseThrow();
                if (!answer.equals(chosen.expected())) {
                    faults.add(chosen.name() + " gave " + answer + ", but Spark gave " + chosen.expected());
                }
                BatchCounts batches =
                        BatchCounts.of(List.of(result.queryExecution().executedPlan()));
                gpuBatches.add(batches.gpu());
                replayedBatches.add(batches.replayed());
            } catch (Exception failure) { // Scala throws checked exceptions without declaring them.
                faults.add(chosen.name() + " failed: " + failure);
            }
            answered.increment();
        } while (System.nanoTime() < end);
    }
}
