package dev.sparkwebgpu.kernels.device;

import static dev.sparkwebgpu.kernels.wgpu.WgpuLibrary.wgpu;

import dev.sparkwebgpu.kernels.wgpu.Descriptors;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Submits commands, and on request times each of them by the device's own clock. A task's clock cannot tell its own
 * commands from those of other tasks, because all wait in one queue.
 */
public final class QueueProfile {
    private static final int MOST_STAMPS = 4096;

    /** How often some kind of command ran, for how long, and on how many bytes if it is no kernel. */
    public record Use(long count, double seconds, long bytes) {
        public Use plus(Use other) {
            return new Use(count + other.count, seconds + other.seconds, bytes + other.bytes);
        }
    }

    private record Stamps(long set, long resolved, TransferBuffer staging) {}

    private record Submission(List<Command> commands, Stamps stamps) {}

    private final NativeDevice device;
    private final Deque<Stamps> idle = new ArrayDeque<>();
    private final Deque<Submission> running = new ArrayDeque<>();
    private final Map<String, Use> uses = new HashMap<>();
    // Is 0 while no profile is taken.
    private volatile double secondsPerTick;

    QueueProfile(NativeDevice device) {
        this.device = device;
    }

    /** Starts to time commands, which slows them. Returns false if the device has no timestamps. */
    public boolean start() {
        secondsPerTick = device.nanosPerTick().orElse(0) / 1e9;
        return secondsPerTick > 0;
    }

    /** Waits for the commands since the start, and returns their times by kernel or kind of copy. */
    public synchronized Map<String, Use> stop() {
        while (!running.isEmpty()) {
            collect(running.removeFirst());
        }
        secondsPerTick = 0;
        Map<String, Use> result = Map.copyOf(uses);
        uses.clear();
        return result;
    }

    void submit(List<Command> commands) {
        if (secondsPerTick == 0) {
            device.submit(encoder -> commands.forEach(command -> command.encode(encoder)));
            return;
        }
        for (int first = 0; first < commands.size(); first += MOST_STAMPS - 1) {
            submitTimed(List.copyOf(commands.subList(first, Math.min(first + MOST_STAMPS - 1, commands.size()))));
        }
    }

    private void submitTimed(List<Command> commands) {
        Stamps stamps = takeStamps();
        device.submit(encoder -> {
            encoder.stamp(stamps.set, 0);
            for (int index = 0; index < commands.size(); index++) {
                commands.get(index).encode(encoder);
                encoder.stamp(stamps.set, index + 1);
            }
            int count = commands.size() + 1;
            wgpu().wgpuCommandEncoderResolveQuerySet(encoder.outsidePass(), stamps.set, 0, count, stamps.resolved, 0);
            wgpu().wgpuCommandEncoderCopyBufferToBuffer(
                            encoder.outsidePass(),
                            stamps.resolved,
                            0,
                            stamps.staging.unmappedHandle(),
                            0,
                            (long) count * Long.BYTES);
        });
        stamps.staging.startMapping();
        synchronized (this) {
            running.add(new Submission(commands, stamps));
        }
    }

    private synchronized Stamps takeStamps() {
        while (!running.isEmpty() && !running.getFirst().stamps.staging.isWaiting()) {
            collect(running.removeFirst());
        }
        int bytes = MOST_STAMPS * Long.BYTES;
        return idle.isEmpty()
                ? device.call(owner -> new Stamps(
                        Descriptors.createTimestamps(owner, MOST_STAMPS),
                        Descriptors.createBuffer(
                                owner, Descriptors.QUERY_RESOLVE | Descriptors.COPY_SOURCE, bytes, false),
                        new TransferBuffer(device, TransferBuffer.Role.DOWNLOAD, bytes)))
                : idle.removeFirst();
    }

    private void collect(Submission submission) {
        submission.stamps.staging.access(memory -> {
            LongBuffer ticks = memory.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
            for (int index = 0; index < submission.commands.size(); index++) {
                Command command = submission.commands.get(index);
                double seconds = (ticks.get(index + 1) - ticks.get(index)) * secondsPerTick;
                uses.merge(command.name(), new Use(1, seconds, command.movedBytes()), Use::plus);
            }
        });
        idle.add(submission.stamps);
    }

    synchronized void close() {
        running.forEach(submission -> idle.add(submission.stamps));
        running.clear();
        for (Stamps stamps : idle) {
            wgpu().wgpuQuerySetRelease(stamps.set);
            wgpu().wgpuBufferRelease(stamps.resolved);
            stamps.staging.release();
        }
        idle.clear();
    }
}
