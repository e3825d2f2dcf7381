package dev.sparkwebgpu.start;

import dev.sparkwebgpu.planner.qualify.EventLog;
import dev.sparkwebgpu.planner.qualify.Qualification;
import dev.sparkwebgpu.planner.qualify.ReportFiles;
import dev.sparkwebgpu.planner.qualify.ReportTable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.ToIntFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;

/** The command {@code qualify}, once Spark's classes are loaded. Its arguments are a folder for the report, and then the event logs. */
public final class QualifyCommand implements ToIntFunction<List<String>> {
    @Override
    public int applyAsInt(List<String> arguments) {
        // Spark's readers would log what this command reports in its own words.
        Configurator.setRootLevel(Level.OFF);
        Optional<String> refusal = Build.refusal();
        if (refusal.isPresent()) {
            System.err.println("This jar cannot use the Spark in SPARK_HOME: " + refusal.get() + ".");
            return 2;
        }
        List<Qualification> applications = new ArrayList<>();
        boolean isAllRead = true;
        for (String location : arguments.subList(1, arguments.size())) {
            isAllRead &= attempt("read " + location, () -> {
                boolean isRead = true;
                for (EventLog log : EventLog.at(location, new Configuration())) {
                    isRead &= attempt("read " + log.path(), () -> applications.add(qualify(log)));
                }
                return isRead;
            });
        }
        boolean isWritten = !applications.isEmpty()
                && attempt("write to " + arguments.get(0), () -> {
                    ReportFiles.write(applications, Path.of(arguments.get(0)))
                            .forEach(file -> System.out.println("Wrote " + file));
                    return true;
                });
        return isAllRead && isWritten ? 0 : 1;
    }

    /** One bad log must not cost the report of the others. */
    private static boolean attempt(String what, Callable<Boolean> step) {
        try {
            return step.call();
        } catch (Exception failure) {
            System.err.println("Cannot " + what + ": "
                    + (failure.getClass() == IOException.class || failure instanceof FileNotFoundException
                            ? failure.getMessage()
                            : failure));
            return false;
        }
    }

    private static Qualification qualify(EventLog log) throws IOException {
        System.err.printf("Reading %s, %,d bytes ", log.path().getName(), log.bytes());
        long total = Math.max(log.bytes(), 1);
        long[] shownTenths = {0};
        Qualification application;
        try {
            application = log.qualify(bytes -> {
                if (10 * bytes / total > shownTenths[0]) {
                    shownTenths[0] = 10 * bytes / total;
                    System.err.print(" " + 10 * shownTenths[0] + "%");
                }
            });
        } finally {
            System.err.println();
        }
        System.out.printf("%n%s%n%n", ReportTable.of(application));
        return application;
    }
}
