package dev.sparkwebgpu.kernels.op.encode;

import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.cells.RowSlice;
import dev.sparkwebgpu.kernels.op.decode.IntList;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Writes the levels, dictionary indexes and booleans of all pages, in one dispatch. Each invocation takes a stretch of numbers. */
final class HybridRuns {
    // Two of the longest bit-packed runs whose header is one byte.
    private static final int STRETCH = 2 * 63 * Byte.SIZE;
    private static final int ONLY_BITS = 0x100;
    // For the numbers after a stretch's last whole group, each of which may be a run, and for the run that it finishes.
    private static final int SPARE_WORDS = 20;

    static final KernelSource KERNEL = WgslLibrary.link(
            "encode/hybrid",
            WgslLibrary.resource("encode/hybrid.wgsl") + WgslLibrary.resource("encode/bit_stream.wgsl")
                    + "const STRETCH = " + STRETCH + "u;\n");

    /** Some encoded numbers. They can be used once the device has been waited for. */
    interface Encoded {
        int size();

        void addTo(Pieces pieces);
    }

    /** Bytes that the host has made. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Literal(byte[] bytes) implements Encoded {
        @Override
        public int size() {
            return bytes.length;
        }

        @Override
        public void addTo(Pieces pieces) {
            pieces.add(bytes);
        }
    }

    private final RowSlice slice;
    private final IntList stretches = new IntList();
    private int count;
    private ByteBuffer sizes = ByteBuffer.allocate(0);

    HybridRuns(RowSlice slice) {
        this.slice = slice;
    }

    static int widthOf(int greatest) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(greatest);
    }

    /** One run of a number of up to 8 bits. */
    static Encoded repeated(int number, int width, int times) {
        ByteArrayOutputStream run = new ByteArrayOutputStream();
        int header = times << 1;
        for (; header >= 0x80; header >>>= 7) {
            run.write(header | 0x80);
        }
        run.write(header);
        if (width > 0) {
            run.write(number);
        }
        return new Literal(run.toByteArray());
    }

    /** The numbers that are {@code width} bits of each of some words, from the bit {@code shift}. */
    Encoded runs(int address, int numbers, int width, int shift) {
        return add(address, numbers, width, shift, 0);
    }

    Encoded booleans(int address, int numbers) {
        return add(address, numbers, 1, 0, ONLY_BITS);
    }

    private Encoded add(int address, int numbers, int width, int shift, int marks) {
        int first = count;
        List<Integer> slots = new ArrayList<>();
        for (int at = 0; at < numbers; at += STRETCH, count++) {
            int own = Math.min(STRETCH, numbers - at);
            int slot = slice.scratch().allocate((own / Byte.SIZE + 1L) * (width + 1) / Integer.BYTES + SPARE_WORDS);
            slots.add(slot);
            IntStream.of(address, numbers, width | marks, shift, slot, at).forEach(stretches::add);
        }
        return new Encoded() {
            @Override
            public int size() {
                return IntStream.range(first, first + slots.size())
                        .map(HybridRuns.this::sizeOf)
                        .sum();
            }

            @Override
            public void addTo(Pieces pieces) {
                for (int index = 0; index < slots.size(); index++) {
                    pieces.add(new Pieces.Piece(slots.get(index) * Integer.BYTES, sizeOf(first + index)));
                }
            }
        };
    }

    private int sizeOf(int stretch) {
        return sizes.getInt(stretch * Integer.BYTES);
    }

    /** Writes all that was added, and waits for the device. */
    void write() {
        Arena scratch = slice.scratch();
        int table = Pieces.upload(slice.commands(), scratch, stretches.toBytes());
        int written = scratch.allocate(count);
        slice.commands()
                .dispatch(slice.device().kernel(KERNEL), count, new int[] {table, count, written}, scratch.buffer());
        sizes = ByteBuffer.allocate(count * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        slice.commands().read(scratch.since(written), sizes);
        slice.commands().await();
    }
}
