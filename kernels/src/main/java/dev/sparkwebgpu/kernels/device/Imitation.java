package dev.sparkwebgpu.kernels.device;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A weakness of another maker's GPU, which a device can take on so that it is tried without that hardware. */
public enum Imitation {
    NONE,
    /** As under Metal. */
    NO_DOUBLES,
    /** As under Mesa's drivers for AMD and Intel, which multiply by the reciprocal. */
    INEXACT_DIVISION,
    /** As under Direct3D 12's default compiler, which has no doubles either. */
    NO_64_BITS,
    /** A GPU that shares the host's memory, and so has other prices and another budget. */
    INTEGRATED,
    /** As on a busy GPU, where a new buffer is full of other batches' bytes. */
    DIRTY_MEMORY;

    /** The name that users give. */
    public String text() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The one that has this {@link #text}. */
    public static Imitation of(String text) {
        return valueOf(text.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    public static List<String> texts() {
        return Stream.of(values()).map(Imitation::text).toList();
    }
}
