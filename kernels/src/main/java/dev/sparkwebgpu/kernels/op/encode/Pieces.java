package dev.sparkwebgpu.kernels.op.encode;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.cells.RowSlice;
import dev.sparkwebgpu.kernels.op.decode.IntList;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/** Bytes that lie apart in scratch or on the host, and that a kernel lays end to end. */
final class Pieces {
    static final KernelSource CONCATENATE = WgslLibrary.kernel("encode/concatenate");

    /** Bytes in scratch, at a byte address. */
    record Piece(int address, int size) {}

    private final Arena scratch;
    private final IntList starts = new IntList();
    private final IntList addresses = new IntList();
    private final ByteArrayOutputStream literals = new ByteArrayOutputStream();
    private int size;

    /** If any piece comes from the host, nothing else may be allocated in scratch until the pieces have been written. */
    Pieces(Arena scratch) {
        this.scratch = scratch;
    }

    /** Returns the word address of some bytes in an arena. A word follows them, because kernels read ahead. */
    static int upload(Commands commands, Arena arena, ByteBuffer bytes) {
        int address = arena.allocate(Sizes.ceilDiv(bytes.remaining(), Integer.BYTES) + 1);
        commands.write(arena.since(address), bytes);
        return address;
    }

    int size() {
        return size;
    }

    /** Returns the place of the piece among all. */
    Piece add(Piece piece) {
        starts.add(size);
        addresses.add(piece.address());
        size += piece.size();
        return new Piece(size - piece.size(), piece.size());
    }

    void add(byte[] literal) {
        add(new Piece(scratch.mark() * Integer.BYTES + literals.size(), literal.length));
        literals.writeBytes(literal);
    }

    /** Returns the word address of the bytes in another arena. */
    int writeTo(RowSlice slice, Arena target) {
        Commands commands = slice.commands();
        upload(commands, scratch, ByteBuffer.wrap(literals.toByteArray()));
        starts.add(size);
        int output = target.allocate(Sizes.ceilDiv(size, Integer.BYTES) + 2);
        int[] parameters = {
            upload(commands, scratch, starts.toBytes()),
            addresses.size(),
            upload(commands, scratch, addresses.toBytes()),
            0,
            0,
            size,
            output
        };
        commands.dispatch(
                slice.device().kernel(CONCATENATE),
                Sizes.ceilDiv(size, Integer.BYTES),
                parameters,
                scratch.buffer(),
                target.buffer());
        return output;
    }
}
