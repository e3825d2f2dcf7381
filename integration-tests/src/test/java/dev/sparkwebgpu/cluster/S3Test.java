package dev.sparkwebgpu.cluster;

import dev.sparkwebgpu.benchmark.SparkSubmit;
import dev.sparkwebgpu.compare.Session;
import java.io.File;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads and writes Parquet through S3A, against SeaweedFS on loopback. {@code bin/test-clusters} runs this. */
@EnabledIfSystemProperty(named = "sparkwebgpu.weed", matches = ".+")
class S3Test {
    private static final String WEED = System.getProperty("sparkwebgpu.weed");
    private static final String KEY = "only-for-this-test";

    // An object store cannot rename, so jobs commit by completing their uploads.
    private static final List<String> MAGIC_COMMITTER = List.of(
            "spark.hadoop.fs.s3a.committer.name=magic",
            "spark.sql.sources.commitProtocolClass=org.apache.spark.internal.io.cloud.PathOutputCommitProtocol",
            "spark.sql.parquet.output.committer.class=org.apache.spark.internal.io.cloud.BindingParquetOutputCommitter");

    @TempDir
    static Path folder;

    private static Process server;
    private static ExtendedSpark spark;
    private static Path job;
    private static int s3Port;

    @BeforeAll
    static void startServer() throws Exception {
        spark = ExtendedSpark.in(folder);
        job = SparkSubmit.packJob(folder, ClusterJob.class);
        Map<String, Integer> ports = new HashMap<>();
        for (String service : List.of("master", "volume", "filer", "s3")) {
            ports.put(service + ".port", SparkSubmit.freePort());
            ports.put(service + ".port.grpc", SparkSubmit.freePort());
        }
        List<String> command = new ArrayList<>(List.of(
                WEED,
                "server",
                "-ip=127.0.0.1",
                "-dir=" + Files.createDirectory(folder.resolve("store")),
                "-master.volumeSizeLimitMB=64",
                "-volume.max=32",
                "-s3",
                "-s3.port.iceberg=0"));
        ports.forEach((option, port) -> command.add("-" + option + "=" + port));
        server = SparkSubmit.start(
                folder,
                Map.of("AWS_ACCESS_KEY_ID", KEY, "AWS_SECRET_ACCESS_KEY", KEY),
                command,
                Redirect.to(new File("target/seaweedfs.log")));
        s3Port = ports.get("s3.port");
        Session.await(() -> ExtendedSpark.listens(s3Port));
        SparkSubmit.execute(
                        folder,
                        Map.of(),
                        List.of(
                                "sh",
                                "-c",
                                "echo s3.bucket.create -name tables | \"$@\"",
                                "sh",
                                WEED,
                                "shell",
                                "-master=127.0.0.1:" + ports.get("master.port") + "." + ports.get("master.port.grpc")))
                .assertPrints("created bucket");
    }

    @AfterAll
    static void stopServer() {
        SparkSubmit.end(server);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theGpuDecodesAndEncodesObjects(boolean withVectoredReads) throws Exception {
        List<String> settings = Stream.concat(
                        MAGIC_COMMITTER.stream(),
                        Stream.of(
                                        "fs.s3a.endpoint=http://127.0.0.1:" + s3Port,
                                        "fs.s3a.endpoint.region=us-east-1",
                                        "fs.s3a.path.style.access=true",
                                        "fs.s3a.connection.ssl.enabled=false",
                                        "fs.s3a.aws.credentials.provider=org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                                        "fs.s3a.access.key=" + KEY,
                                        "fs.s3a.secret.key=" + KEY,
                                        "parquet.hadoop.vectored.io.enabled=" + withVectoredReads)
                                .map(setting -> "spark.hadoop." + setting))
                .toList();
        SparkSubmit.execute(
                        folder,
                        Map.of(),
                        spark.submit(settings, job, List.of("s3a://tables/" + withVectoredReads, "query", "write")))
                .assertStatus(0)
                .assertPrints("query: Spark's answer, on the GPU true, on the CPU false")
                .assertPrints("query: rows that the GPU decoded 80000, Spark decoded 0")
                .assertPrints("write: Spark's answer, on the GPU true, on the CPU false")
                .assertPrints("Spark decoded 0, the GPU encoded 2100");
    }
}
