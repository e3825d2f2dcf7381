package dev.sparkwebgpu.benchmark;

import org.jspecify.annotations.Nullable;

/**
 * One timed run of one variant.
 *
 * @param pass from 1
 * @param answer null where this pass was not checked
 */
record Run(
        String query,
        String variant,
        int pass,
        double seconds,
        long gpuBatches,
        long replayedBatches,
        @Nullable Answer answer) {
    Run withVariant(String name) {
        return new Run(query, name, pass, seconds, gpuBatches, replayedBatches, answer);
    }
}
