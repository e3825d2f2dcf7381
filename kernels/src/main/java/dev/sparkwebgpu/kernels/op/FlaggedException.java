package dev.sparkwebgpu.kernels.op;

import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.HostAnswer;
import java.util.function.IntSupplier;

/** A kernel met a row that it cannot answer exactly. The host must answer its requests, or the batch must be replayed. */
public final class FlaggedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int flags;

    public FlaggedException(int flags) {
        super(Flag.describe(flags), null, false, false);
        this.flags = flags;
    }

    public boolean has(Flag flag) {
        return (flags & flag.bit()) != 0;
    }

    /** The {@linkplain HostAnswer requests} among the flags. While there are any, the other flags are arbitrary. */
    public int requests() {
        return HostAnswer.requestsIn(flags);
    }

    /** Waits for the work so far, and throws this if the first word of a buffer has flags. */
    public static void await(Commands commands, GpuBuffer flagged) {
        IntSupplier flags = commands.readWord(flagged, 0);
        commands.await();
        throwIfAny(flags.getAsInt());
    }

    public static void throwIfAny(int flags) {
        if (flags != 0) {
            throw new FlaggedException(flags);
        }
    }
}
