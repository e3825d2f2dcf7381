package dev.sparkwebgpu.runtime.env;

import dev.sparkwebgpu.kernels.device.GpuAddress;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;

/** The GPU that Spark's {@code gpu} resource assigns to the running task, or else to this executor. */
public final class AssignedGpu {
    private static volatile Optional<GpuAddress> ofExecutor = Optional.empty();

    private AssignedGpu() {}

    public static void setForExecutor(Map<String, ResourceInformation> resources) {
        ofExecutor = firstOf(resources);
    }

    static Optional<GpuAddress> get() {
        return Optional.ofNullable(TaskContext.get())
                .flatMap(task -> firstOf(task.resourcesJMap()))
                .or(() -> ofExecutor);
    }

    private static Optional<GpuAddress> firstOf(Map<String, ResourceInformation> resources) {
        return Stream.ofNullable(resources.get("gpu"))
                .flatMap(gpus -> Arrays.stream(gpus.addresses()))
                .sorted()
                .findFirst()
                .map(GpuAddress::new);
    }
}
