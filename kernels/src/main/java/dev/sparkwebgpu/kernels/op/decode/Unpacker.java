package dev.sparkwebgpu.kernels.op.decode;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.PrefixSum;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Sends bit-packed numbers, and text with bit-packed sizes, to the device and unpacks them there. That saves a pass on the host, and most of the
 * transfer.
 */
public final class Unpacker {
    private static final KernelSource UNPACK = WgslLibrary.kernel("decode/unpack");
    private static final KernelSource TEXT_VIEWS = WgslLibrary.kernel("decode/text_views");

    /** One 32-bit or 64-bit part of each value of a column. */
    public static final class Lane {
        private final IntList starts = new IntList();
        private final IntList details = new IntList();
        private final long first;
        private final int bytesPerRow;
        private int rows;

        private Lane(long first, int bytesPerRow) {
            this.first = first;
            this.bytesPerRow = bytesPerRow;
        }

        /**
         * Adds rows stored as offsets from {@code least}. The offsets have this many bits, and lie end to end from an
         * address.
         */
        public void addGroup(int count, long address, int bits, long least) {
            starts.add(rows);
            rows += count;
            details.add((int) address);
            details.add(bits);
            details.add((int) least);
            details.add((int) (least >> Integer.SIZE));
        }

        public void addZeros(int count) {
            addGroup(count, 0, 0, 0);
        }
    }

    private record Copy(long from, long to, long bytes) {}

    /** The pieces of a column's text, with offsets from its start. */
    private record Text(long offset, long bytes, List<Commands.Span> pieces) {}

    private final List<int[]> views = new ArrayList<>();
    private final List<Text> texts = new ArrayList<>();
    private final List<Lane> sizes = new ArrayList<>();
    private final List<Commands.Span> spans = new ArrayList<>();
    private final List<Lane> lanes = new ArrayList<>();
    private final List<Copy> copies = new ArrayList<>();
    private long placedBytes;

    /** The address of the next bytes to be placed. */
    public long nextAddress() {
        return placedBytes;
    }

    /** Returns the address that these bytes will have. They must not change until they are written. */
    public long place(ByteBuffer bytes) {
        long address = placedBytes;
        spans.add(new Commands.Span(address, bytes));
        placedBytes += Sizes.roundUp(bytes.remaining(), Integer.BYTES);
        return address;
    }

    /** Adds bytes that go to an offset of the target as they are. */
    public void addPlain(ByteBuffer bytes, long offset) {
        copies.add(new Copy(place(bytes), offset, Sizes.roundUp(bytes.remaining(), Integer.BYTES)));
    }

    /** Adds a lane whose first number goes to this offset of the target. */
    public Lane addLane(long offset, int bytesPerRow) {
        lanes.add(new Lane(offset, bytesPerRow));
        return lanes.get(lanes.size() - 1);
    }

    /** The room that {@link #addSizes} needs in the target, with scratch space for adding the sizes up. */
    public static long bytesForOffsets(int rows) {
        return (rows + 1L + PrefixSum.mostScratchWords(rows)) * Integer.BYTES;
    }

    /** Adds a lane of sizes, which become Arrow's offsets at this offset of the target. */
    public Lane addSizes(long offset) {
        Lane lane = addLane(offset, Integer.BYTES);
        sizes.add(lane);
        return lane;
    }

    /**
     * Turns a lane of 64-bit numbers at {@code offset} into views of text. A row with the number 0 gets its place from
     * {@code offsets}, and any other gets that entry of {@code starts}, counted from 1.
     */
    public void addViews(long offset, long offsets, int rows, int[] starts) {
        ByteBuffer table = ByteBuffer.allocate(starts.length * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        table.asIntBuffer().put(starts);
        views.add(new int[] {
            rows, (int) (offset / Integer.BYTES), (int) (offsets / Integer.BYTES), (int) (place(table) / Integer.BYTES)
        });
    }

    /** Adds pieces of text that go straight to the target, end to end from an offset. */
    public void addText(List<ByteBuffer> pieces, long offset) {
        List<Commands.Span> placed = new ArrayList<>();
        long bytes = 0;
        for (ByteBuffer piece : pieces) {
            placed.add(new Commands.Span(bytes, piece));
            bytes += piece.remaining();
        }
        texts.add(new Text(offset, Sizes.roundUp(bytes, Integer.BYTES), placed));
    }

    public long textBytes() {
        return texts.stream().mapToLong(Text::bytes).sum();
    }

    /** The other bytes that go over the bus, into a buffer of their own. */
    public long bytes() {
        return placedBytes
                + lanes.stream()
                                .mapToLong(lane -> lane.starts.size() + lane.details.size())
                                .sum()
                        * Integer.BYTES;
    }

    public void write(GpuDevice device, Commands commands, GpuBuffer packed, GpuBuffer target) {
        List<Commands.Span> all = new ArrayList<>(spans);
        List<int[]> parameters = new ArrayList<>();
        int word = (int) (placedBytes / Integer.BYTES);
        for (Lane lane : lanes) {
            int details = word + lane.starts.size();
            all.add(new Commands.Span((long) word * Integer.BYTES, lane.starts.toBytes()));
            all.add(new Commands.Span((long) details * Integer.BYTES, lane.details.toBytes()));
            parameters.add(new int[] {
                word,
                details,
                (int) (lane.first / Integer.BYTES),
                lane.starts.size(),
                lane.rows,
                lane.bytesPerRow / Integer.BYTES
            });
            word = details + lane.details.size();
        }
        commands.write(packed.slice(0, bytes()), all);
        copies.forEach(copy -> commands.copy(packed.slice(copy.from, copy.bytes), target.slice(copy.to, copy.bytes)));
        for (int lane = 0; lane < lanes.size(); lane++) {
            commands.dispatch(device.kernel(UNPACK), lanes.get(lane).rows, parameters.get(lane), packed, target);
        }
        for (Lane lane : sizes) {
            Arena room = new Arena("A column's offsets", target.slice(0, lane.first + bytesForOffsets(lane.rows)));
            room.allocate(lane.first / Integer.BYTES + lane.rows + 1);
            PrefixSum.record(device, commands, room, (int) (lane.first / Integer.BYTES), lane.rows);
        }
        views.forEach(words -> commands.dispatch(device.kernel(TEXT_VIEWS), words[0], words, packed, target));
        texts.forEach(text -> commands.write(target.slice(text.offset, text.bytes), text.pieces));
    }

    public static List<KernelSource> commonKernels() {
        return List.of(UNPACK, TEXT_VIEWS);
    }
}
