package dev.sparkwebgpu.kernels.device;

import static dev.sparkwebgpu.kernels.wgpu.WgpuLibrary.wgpu;

import dev.sparkwebgpu.kernels.wgpu.CallScope;
import dev.sparkwebgpu.kernels.wgpu.Descriptors;
import java.lang.ref.Reference;
import java.util.List;

/** A native command encoder. Dispatches that follow each other share one compute pass, which is cheaper than one each. */
final class Encoder {
    private final CallScope scope;
    private final long device;
    private final long handle;
    private long pass;

    /** The encoder lives as long as {@code scope}. */
    Encoder(CallScope scope, long device) {
        this.scope = scope;
        this.device = device;
        handle = scope.temporary(
                "Creating an encoder",
                wgpu().wgpuDeviceCreateCommandEncoder(device, 0),
                wgpu()::wgpuCommandEncoderRelease);
    }

    void dispatch(Kernel kernel, List<Descriptors.GroupEntry> bindings, Grid grid) {
        long group = Descriptors.createBindGroup(scope, device, kernel.layout(), bindings);
        if (pass == 0) {
            pass = scope.temporary(
                    "Starting " + kernel.name(),
                    wgpu().wgpuCommandEncoderBeginComputePass(handle, 0),
                    wgpu()::wgpuComputePassEncoderRelease);
        }
        try {
            wgpu().wgpuComputePassEncoderSetPipeline(pass, kernel.pipeline());
        } finally {
            Reference.reachabilityFence(kernel);
        }
        wgpu().wgpuComputePassEncoderSetBindGroup(pass, 0, group, 0, 0);
        wgpu().wgpuComputePassEncoderDispatchWorkgroups(pass, grid.x(), grid.y(), grid.z());
    }

    /** Notes the time at which the commands so far have ended. */
    void stamp(long timestamps, int index) {
        if (pass == 0) {
            wgpu().wgpuCommandEncoderWriteTimestamp(handle, timestamps, index);
        } else {
            wgpu().wgpuComputePassEncoderWriteTimestamp(pass, timestamps, index);
        }
    }

    /** The encoder's handle, for a copy or to finish it. */
    long outsidePass() {
        if (pass != 0) {
            wgpu().wgpuComputePassEncoderEnd(pass);
            pass = 0;
        }
        return handle;
    }
}
