package dev.sparkwebgpu.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** One question, its data, and the competing ways to answer it. {@link Workloads} lists them all. */
interface Workload {
    /** The name that {@code --queries} takes. */
    String name();

    Sink sink();

    /**
     * Makes the data ready, outside the timing.
     *
     * @param engines at least one. The first is the baseline
     * @return variants that must all give the same rows. The others are compared with the first
     */
    List<Variant> prepare(DataFolder data, double scale, List<Engine> engines);

    static String text(Class<?> beside, String resource) {
        try (InputStream text = beside.getResourceAsStream(resource)) {
            return new String(requireNonNull(text, resource).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
