package dev.sparkwebgpu.kernels.device;

import static dev.sparkwebgpu.kernels.wgpu.WgpuLibrary.wgpu;

import dev.sparkwebgpu.kernels.TestDevices;
import dev.sparkwebgpu.kernels.wgpu.Descriptors;
import dev.sparkwebgpu.kernels.wgpu.WgpuException;
import java.util.List;
import java.util.Optional;

/** Asks wgpu itself about a source, with no reflection in between. The entry point must be called {@code main}. */
public final class WgpuJudge implements AutoCloseable {
    private final NativeDevice device = new NativeDevice(Adapters.choose(TestDevices.adapter()), TestDevices.options());

    /** Returns wgpu's complaint about a pipeline with this layout, if it has one. */
    public Optional<String> complaint(String wgsl, List<Descriptors.LayoutEntry> layoutEntries) {
        return device.call(owner -> {
            long layout = Descriptors.createBindGroupLayout(owner, layoutEntries);
            try {
                wgpu().wgpuComputePipelineRelease(Descriptors.createPipeline(owner, "judged", wgsl, "main", layout));
                return Optional.empty();
            } catch (WgpuException refusal) {
                return Optional.of(refusal.getMessage());
            } finally {
                wgpu().wgpuBindGroupLayoutRelease(layout);
            }
        });
    }

    @Override
    public void close() {
        device.close();
    }
}
