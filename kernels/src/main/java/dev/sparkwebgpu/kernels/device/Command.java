package dev.sparkwebgpu.kernels.device;

import static dev.sparkwebgpu.kernels.wgpu.WgpuLibrary.wgpu;

import dev.sparkwebgpu.kernels.shader.reflect.Binding;
import dev.sparkwebgpu.kernels.wgpu.Descriptors;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.LongSupplier;

/** One recorded step. It holds no native object of its own, so a list of them can be dropped at any time. */
sealed interface Command {
    void encode(Encoder encoder);

    /** What a profile calls this command. */
    default String name() {
        return getClass().getSimpleName().toLowerCase(Locale.ROOT);
    }

    /** The bytes that it copies or clears. */
    long movedBytes();

    /** Copies from staging to a buffer. */
    record Upload(TransferBuffer source, LongSupplier target, long offset, long movedBytes) implements Command {
        @Override
        public void encode(Encoder encoder) {
            wgpu().wgpuCommandEncoderCopyBufferToBuffer(
                            encoder.outsidePass(), source.unmappedHandle(), 0, target.getAsLong(), offset, movedBytes);
        }
    }

    /** Copies from a buffer to staging. */
    record Download(GpuBuffer source, TransferBuffer staging, int stagingOffset) implements Command {
        @Override
        public long movedBytes() {
            return source.size();
        }

        @Override
        public void encode(Encoder encoder) {
            wgpu().wgpuCommandEncoderCopyBufferToBuffer(
                            encoder.outsidePass(),
                            source.handle(),
                            source.offset(),
                            staging.unmappedHandle(),
                            stagingOffset,
                            source.size());
        }
    }

    /** Copies between two storage buffers. */
    record Copy(GpuBuffer source, GpuBuffer target) implements Command {
        @Override
        public long movedBytes() {
            return source.size();
        }

        @Override
        public void encode(Encoder encoder) {
            wgpu().wgpuCommandEncoderCopyBufferToBuffer(
                            encoder.outsidePass(),
                            source.handle(),
                            source.offset(),
                            target.handle(),
                            target.offset(),
                            source.size());
        }
    }

    /** Fills a range with zeros. */
    record Clear(GpuBuffer target) implements Command {
        @Override
        public long movedBytes() {
            return target.size();
        }

        @Override
        public void encode(Encoder encoder) {
            wgpu().wgpuCommandEncoderClearBuffer(
                            encoder.outsidePass(), target.handle(), target.offset(), target.size());
        }
    }

    /** Runs a kernel. Its uniform binding, if any, is a range of {@code parameters}. */
    record Dispatch(Kernel kernel, Grid grid, TransferBuffer parameters, int offset, int bytes, List<GpuBuffer> storage)
            implements Command {
        @Override
        public String name() {
            return kernel.name();
        }

        @Override
        public long movedBytes() {
            return 0;
        }

        @Override
        public void encode(Encoder encoder) {
            List<Descriptors.GroupEntry> entries = new ArrayList<>();
            Iterator<GpuBuffer> buffers = storage.iterator();
            for (Binding binding : kernel.bindings()) {
                if (binding.kind() == Binding.Kind.UNIFORM) {
                    entries.add(
                            new Descriptors.GroupEntry(binding.binding(), parameters.unmappedHandle(), offset, bytes));
                } else {
                    GpuBuffer buffer = buffers.next();
                    entries.add(new Descriptors.GroupEntry(
                            binding.binding(), buffer.handle(), buffer.offset(), buffer.size()));
                }
            }
            encoder.dispatch(kernel, entries, grid);
        }
    }
}
