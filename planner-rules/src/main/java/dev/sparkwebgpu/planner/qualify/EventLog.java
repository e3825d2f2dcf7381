package dev.sparkwebgpu.planner.qualify;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.deploy.history.EventLogFileReader;
import org.apache.spark.deploy.history.EventLogFileReader$;
import org.apache.spark.scheduler.ReplayListenerBus;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerApplicationStart;

/** The event log of one application: a file, plain or compressed, or a folder of rolling files. Spark's own readers read it. */
public record EventLog(FileSystem system, Path path, List<FileStatus> files) {
    // Most of a log is events of tasks, which need not be parsed.
    private static final List<String> UNUSED = Stream.of(
                    "Task", "Job", "BlockUpdated", "ExecutorMetricsUpdate", "StageExecutorMetrics", "EnvironmentUpdate")
            .map(event -> "{\"Event\":\"SparkListener" + event)
            .toList();

    /** The logs that a path or a URL names. It may be a log, a folder of logs, or a pattern that matches some. */
    public static List<EventLog> at(String location, Configuration conf) throws IOException {
        Path path = new Path(location);
        FileSystem system = path.getFileSystem(conf);
        FileStatus[] named =
                system.exists(path) ? new FileStatus[] {system.getFileStatus(path)} : system.globStatus(path);
        List<EventLog> logs = new ArrayList<>();
        for (FileStatus status : Objects.requireNonNullElse(named, new FileStatus[0])) {
            Optional<EventLog> own = of(system, status);
            own.ifPresent(logs::add);
            if (own.isEmpty() && status.isDirectory()) {
                Stream.of(system.listStatus(status.getPath()))
                        .sorted()
                        .flatMap(member -> of(system, member).stream())
                        .forEach(logs::add);
            }
        }
        if (logs.isEmpty()) {
            throw new FileNotFoundException("there is no event log there");
        }
        return logs;
    }

    private static Optional<EventLog> of(FileSystem system, FileStatus status) {
        return Scala.optional(EventLogFileReader$.MODULE$.apply(system, status))
                .map(reader -> new EventLog(system, status.getPath(), Scala.list(reader.listEventLogFiles())));
    }

    public long bytes() {
        return files.stream().mapToLong(FileStatus::getLen).sum();
    }

    /** Reads the log, and tells {@code progress} now and then how many of the {@link #bytes} are read. */
    public Qualification qualify(LongConsumer progress) throws IOException {
        Qualification.Builder queries = new Qualification.Builder();
        Application application = replay(queries, progress);
        return queries.build(application.id, application.name, application.isComplete);
    }

    public List<QueryProfile> profiles() throws IOException {
        List<QueryProfile> profiles = new ArrayList<>();
        replay(profiles::add, bytes -> {});
        return profiles;
    }

    private static final class Application extends SparkListener {
        String id = "";
        String name = "";
        boolean hasStarted;
        boolean isComplete;

        @Override
        public void onApplicationStart(SparkListenerApplicationStart start) {
            id = start.appId().getOrElse(() -> "");
            name = start.appName();
            hasStarted = true;
        }

        @Override
        public void onApplicationEnd(SparkListenerApplicationEnd end) {
            isComplete = true;
        }
    }

    private Application replay(Consumer<QueryProfile> profiles, LongConsumer progress) throws IOException {
        Application application = new Application();
        QueryProfiler profiler = new QueryProfiler(profiles, end -> Optional.empty());
        ReplayListenerBus events = new ReplayListenerBus();
        events.addListener(application);
        events.addListener(profiler);
        boolean isWhole = true;
        long done = 0;
        for (FileStatus file : files) {
            long before = done;
            isWhole &= replay(file, events, bytes -> progress.accept(before + bytes));
            done += file.getLen();
        }
        if (!application.hasStarted) {
            throw new IOException("it is not an event log, or it ends before its application starts");
        }
        profiler.end();
        application.isComplete &= isWhole;
        return application;
    }

    /** Returns false if the file breaks off. */
    private boolean replay(FileStatus file, ReplayListenerBus events, LongConsumer progress) throws IOException {
        FSDataInputStream stored = system.open(file.getPath());
        FileSystem opened = new FilterFileSystem(system) {
            @Override
            public FSDataInputStream open(Path same) {
                return stored;
            }
        };
        try (stored;
                InputStream lines = EventLogFileReader.openEventLog(file.getPath(), opened)) {
            return events.replay(lines, file.getPath().toString(), true, line -> {
                progress.accept(positionOf(stored));
                return UNUSED.stream().noneMatch(line::startsWith);
            });
        } catch (IOException brokenOff) {
            return false;
        } catch (IllegalArgumentException noCodec) {
            throw new IOException(
                    "Spark takes the end of a log's name for its compression, which must be none, lz4, lzf, snappy or zstd",
                    noCodec);
        }
    }

    private static long positionOf(FSDataInputStream file) {
        try {
            return file.getPos();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
