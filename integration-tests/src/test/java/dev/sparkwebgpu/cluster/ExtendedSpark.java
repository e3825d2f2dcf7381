package dev.sparkwebgpu.cluster;

import dev.sparkwebgpu.WebGpuPlugin;
import dev.sparkwebgpu.benchmark.SparkSubmit;
import dev.sparkwebgpu.compare.Session;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A Spark home like that of the other tests, which also has the jars for YARN and S3A. */
record ExtendedSpark(Path home) {
    static final String JARS = "sparkwebgpu.clusterJars";

    static ExtendedSpark in(Path folder) throws IOException {
        Path original = Path.of(System.getProperty("sparkwebgpu.sparkHome"));
        Path home = folder.resolve("spark");
        FileUtils.copyDirectory(
                original.resolve("bin").toFile(), home.resolve("bin").toFile());
        Files.createSymbolicLink(home.resolve("conf"), original.resolve("conf"));
        Files.createDirectory(home.resolve("jars"));
        for (Path jars : List.of(original.resolve("jars"), Path.of(System.getProperty(JARS)))) {
            for (File jar : jars.toFile().listFiles()) {
                if (Files.notExists(home.resolve("jars").resolve(jar.getName()))) {
                    Files.createSymbolicLink(home.resolve("jars").resolve(jar.getName()), jar.toPath());
                }
            }
        }
        return new ExtendedSpark(home);
    }

    String jars() {
        return home + "/jars/*";
    }

    /** The command for a {@link ClusterJob} that has the plugin's jar and its one flag. */
    List<String> submit(List<String> settings, Path job, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(
                "bash",
                home + "/bin/spark-class",
                "org.apache.spark.deploy.SparkSubmit",
                "--jars",
                SparkSubmit.PLUGIN_JAR));
        Stream.concat(
                        Stream.of(
                                "spark.plugins=" + WebGpuPlugin.class.getName(),
                                "spark.webgpu.adapter=" + Session.adapter(),
                                "spark.webgpu.placement=always",
                                "spark.ui.enabled=false",
                                "spark.sql.shuffle.partitions=3"),
                        settings.stream())
                .forEach(setting -> command.add("--conf=" + setting));
        command.addAll(List.of("--class", ClusterJob.class.getName(), job.toString()));
        command.addAll(arguments);
        return command;
    }

    static boolean listens(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }
}
