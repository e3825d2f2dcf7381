package dev.sparkwebgpu.cli;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Runs a command that needs Spark's classes, which the jar does not hold. */
final class SparkHome {
    private SparkHome() {}

    /**
     * Returns the command's exit status.
     *
     * @param command the name of a public {@code ToIntFunction<List<String>>}
     */
    @SuppressWarnings("unchecked")
    static int run(String command, List<String> arguments) {
        Optional<Path> jars = find();
        if (jars.isEmpty()) {
            System.err.println(
                    "This command uses Spark's own readers. Set SPARK_HOME to a folder that has Spark's jars/ in it.");
            return 2;
        }
        try (Stream<Path> files = Files.list(jars.get())) {
            List<URL> classes = new ArrayList<>(List.of(
                    SparkHome.class.getProtectionDomain().getCodeSource().getLocation()));
            for (Path entry : Stream.concat(
                            files.sorted(),
                            Stream.ofNullable(System.getenv("HADOOP_CONF_DIR")).map(Path::of))
                    .toList()) {
                classes.add(entry.toUri().toURL());
            }
            ClassLoader loader = new URLClassLoader(classes.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
            Thread.currentThread().setContextClassLoader(loader);
            return ((ToIntFunction<List<String>>)
                            loader.loadClass(command).getConstructor().newInstance())
                    .applyAsInt(arguments);
        } catch (IOException | ReflectiveOperationException | NoClassDefFoundError failure) {
            System.err.println("Spark cannot be loaded from " + jars.get() + ": " + failure);
            return 2;
        }
    }

    private static Optional<Path> find() {
        return Optional.ofNullable(System.getenv("SPARK_HOME"))
                .map(home -> Path.of(home, "jars"))
                .filter(Files::isDirectory);
    }
}
