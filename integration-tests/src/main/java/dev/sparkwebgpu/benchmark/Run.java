package dev.sparkwebgpu.benchmark;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One timed run of one variant.
 *
 * @param pass from 1
 * @param busBytes what the stages sent to the GPU and read back
 * @param answer null where this pass was not checked
 * @param profile seconds by phase, as {@link TimeProfile} finds them
 */
record Run(
        String query,
        String variant,
        int pass,
        double seconds,
        long gpuBatches,
        long replayedBatches,
        long hostExpressionRows,
        long busBytes,
        @Nullable Answer answer,
        Map<String, Double> profile,
        OperatorCounts operators) {
    Run withVariant(String name) {
        return new Run(
                query,
                name,
                pass,
                seconds,
                gpuBatches,
                replayedBatches,
                hostExpressionRows,
                busBytes,
                answer,
                profile,
                operators);
    }
}
