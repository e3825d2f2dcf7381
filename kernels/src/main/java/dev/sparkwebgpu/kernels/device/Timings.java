package dev.sparkwebgpu.kernels.device;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The time that one task's stage spends in each phase. A nested section pauses the clock of the outer one. */
public final class Timings {
    public enum Phase {
        READ("read"),
        /** Decompressing and checking pages. */
        DECOMPRESS("decompress"),
        /** Waiting while other tasks hold the device's memory. */
        MEMORY_WAIT("memory wait"),
        /** Filling staging buffers. */
        UPLOAD("upload"),
        /** Submitting and waiting, which includes the copies over the bus. */
        KERNEL("kernel"),
        /** Emptying staging buffers. */
        READ_BACK("read-back"),
        COMPILE("compile"),
        /** Evaluating expressions on the CPU. */
        HOST_EXPRESSION("host expression");

        private final String label;
        private final String metricName;

        Phase(String label) {
            this.label = label;
            metricName = Pattern.compile("\\W(\\w)")
                    .matcher(label + " time")
                    .replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT));
        }

        /** The name of the stage's metric for this phase, such as {@code readBackTime}. */
        public String metricName() {
            return metricName;
        }

        public String label() {
            return label;
        }
    }

    /** One stretch of time that a thread spends in a phase. */
    public interface Section extends AutoCloseable {
        @Override
        void close();
    }

    private static final ThreadLocal<@Nullable Running> RUNNING = new ThreadLocal<>();

    private final Map<Phase, Long> nanos = new ConcurrentHashMap<>();

    public Section start(Phase phase) {
        Running section = new Running(phase, RUNNING.get());
        RUNNING.set(section);
        return section;
    }

    /** Starts a section for whichever stage this thread is working for, if any. */
    static Section nested(Phase phase) {
        Running outer = RUNNING.get();
        return outer == null ? () -> {} : outer.owner().start(phase);
    }

    public long nanos(Phase phase) {
        return nanos.getOrDefault(phase, 0L);
    }

    private final class Running implements Section {
        private final Phase phase;
        private final @Nullable Running outer;
        private final long start = System.nanoTime();
        private long nestedNanos;

        Running(Phase phase, @Nullable Running outer) {
            this.phase = phase;
            this.outer = outer;
        }

        Timings owner() {
            return Timings.this;
        }

        @Override
        public void close() {
            long elapsed = System.nanoTime() - start;
            nanos.merge(phase, elapsed - nestedNanos, Long::sum);
            if (outer != null) {
                outer.nestedNanos += elapsed;
            }
            RUNNING.set(outer);
        }
    }
}
