package dev.sparkwebgpu.benchmark;

import dev.sparkwebgpu.runtime.env.MemoryGauges;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The most that this process has held outside its heap, while this is open. */
final class MemoryWatch implements AutoCloseable {
    private static final long SAMPLE_MILLIS = 50;
    private static final Path STATUS = Path.of("/proc/self/status");

    private final Map<String, Long> peaks = new TreeMap<>();
    private final Timer timer = new Timer("memory watch", true);

    MemoryWatch() {
        sample();
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        sample();
                    }
                },
                SAMPLE_MILLIS,
                SAMPLE_MILLIS);
    }

    private synchronized void sample() {
        MemoryGauges.ALL.forEach((name, bytes) -> peaks.merge(name, bytes.getAsLong(), Math::max));
        if (Files.exists(STATUS)) {
            peaks.merge(
                    "residentBesideHeap", residentBytes() - Runtime.getRuntime().totalMemory(), Math::max);
        }
    }

    private static long residentBytes() {
        try (Stream<String> lines = Files.lines(STATUS)) {
            return lines.filter(line -> line.startsWith("VmRSS"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
                    .sum();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void close() {
        timer.cancel();
    }

    @Override
    public synchronized String toString() {
        return peaks.entrySet().stream()
                .map(peak -> peak.getKey() + " " + (peak.getValue() >> 20))
                .collect(Collectors.joining(", "));
    }
}
