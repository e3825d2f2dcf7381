package dev.sparkwebgpu.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine;

/** What the jobs' command lines share. */
final class Commands {
    private Commands() {}

    static CommandLine of(Object job) {
        return new CommandLine(job)
                .registerConverter(Engine.class, Engine::parse)
                .registerConverter(SettingsSearch.Choice.class, SettingsSearch.Choice::parse)
                .setExecutionExceptionHandler((exception, command, parsed) -> {
                    if (!(exception instanceof UsageException)) {
                        throw exception;
                    }
                    command.getErr().println(exception.getMessage());
                    return CommandLine.ExitCode.USAGE;
                });
    }

    static void requirePositive(String option, double value) {
        if (!(value > 0 && Double.isFinite(value))) {
            throw new UsageException(option + " must be above 0, but is " + value + ".");
        }
    }

    static void write(Path file, String text) {
        try {
            FileUtils.writeStringToFile(file.toFile(), text, UTF_8);
        } catch (IOException e) {
            throw new UsageException("Cannot write " + file + ": " + e);
        }
    }

    static SparkSession startSession(String name) {
        // Spark's default level of logging would bury the progress.
        return SparkSession.builder()
                .config("spark.log.level", System.getProperty("spark.log.level", "WARN"))
                .appName(name)
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.datetime.java8API.enabled", true)
                .getOrCreate();
    }

    /** Returns on success, since YARN takes any call of {@code System.exit} for a failure. */
    static void run(Object job, String[] arguments) {
        int status = of(job).execute(arguments);
        if (status != CommandLine.ExitCode.OK) {
            System.exit(status);
        }
    }
}
