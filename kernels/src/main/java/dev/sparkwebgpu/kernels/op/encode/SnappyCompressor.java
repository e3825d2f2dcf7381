package dev.sparkwebgpu.kernels.op.encode;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.PrefixSum;
import dev.sparkwebgpu.kernels.op.cells.RowSlice;
import dev.sparkwebgpu.kernels.op.decode.IntList;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compresses pages with Snappy. One kernel finds a match for each byte, and another writes the elements of each KiB. */
final class SnappyCompressor {
    private static final int STRETCH_BYTES = 1024;
    // Snappy's headers add less than a byte in 60.
    private static final int SLOT_WORDS = 272;
    private static final int LARGEST_FRAGMENT = 1 << 16;
    // A workgroup walks its fragment in so many steps at most, because some drivers cut long loops short.
    private static final int FRAGMENT_BYTES_PER_INVOCATION = 1024;

    private static final KernelSource FIND_MATCHES = kernel("find_matches", "");
    private static final KernelSource WRITE = kernel("write_snappy", WgslLibrary.resource("encode/bit_stream.wgsl"));
    static final List<KernelSource> KERNELS = List.of(FIND_MATCHES, WRITE);

    private SnappyCompressor() {}

    private static KernelSource kernel(String name, String more) {
        return WgslLibrary.link(
                "encode/" + name,
                WgslLibrary.resource("encode/" + name + ".wgsl")
                        + WgslLibrary.resource("encode/fragments.wgsl")
                        + more
                        + "const STRETCH_BYTES = %su;\nconst SLOT_WORDS = %su;\n".formatted(STRETCH_BYTES, SLOT_WORDS));
    }

    /**
     * Replaces the pages that begin {@code bodies} by their compressed forms, and returns the places of those. It waits for
     * the device. No page may be empty.
     */
    static List<Pieces.Piece> compress(RowSlice slice, List<Pieces.Piece> pages, Arena bodies) {
        Commands commands = slice.commands();
        GpuDevice device = slice.device();
        Arena scratch = slice.scratch();
        int fragmentBytes = Math.min(
                LARGEST_FRAGMENT,
                FRAGMENT_BYTES_PER_INVOCATION * device.limits().workgroupSize());
        List<IntList> tables = Stream.generate(IntList::new).limit(4).toList();
        int[] firstOfPage = new int[pages.size() + 1];
        int stretches = 0;
        for (int index = 0; index < pages.size(); index++) {
            Pieces.Piece page = pages.get(index);
            for (int at = 0; at < page.size(); at += fragmentBytes) {
                int size = Math.min(fragmentBytes, page.size() - at);
                addFragment(tables, page.address() + at, size, stretches, at == 0 ? page.size() : 0);
                stretches += (int) Sizes.ceilDiv(size, STRETCH_BYTES);
            }
            firstOfPage[index + 1] = stretches;
        }
        int fragments = tables.get(0).size();
        addFragment(tables, 0, 0, stretches, 0);
        IntBuffer parameters = IntBuffer.allocate(8).put(fragments);
        tables.forEach(table -> parameters.put(Pieces.upload(commands, scratch, table.toBytes())));
        int slots = scratch.allocate((long) stretches * SLOT_WORDS);
        commands.clear(scratch.since(slots));
        parameters.put(slots).put(scratch.allocate((long) stretches * STRETCH_BYTES * Short.BYTES / Integer.BYTES));
        int starts = scratch.allocate(stretches + 1L);
        parameters.put(starts);
        commands.dispatch(
                device.kernel(FIND_MATCHES),
                (long) fragments * device.limits().workgroupSize(),
                parameters.array(),
                bodies.buffer(),
                scratch.buffer());
        commands.dispatch(device.kernel(WRITE), stretches, parameters.array(), bodies.buffer(), scratch.buffer());
        PrefixSum.record(device, commands, scratch, starts, stretches);
        ByteBuffer offsets =
                ByteBuffer.allocate((stretches + 1) * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        commands.read(scratch.since(starts), offsets);
        commands.await();
        int[] ends = IntStream.of(firstOfPage)
                .map(stretch -> offsets.getInt(stretch * Integer.BYTES))
                .toArray();
        long words = Sizes.ceilDiv(ends[pages.size()], Integer.BYTES);
        bodies.release(0);
        int[] joining = {
            starts,
            stretches,
            0,
            slots * Integer.BYTES,
            SLOT_WORDS * Integer.BYTES,
            ends[pages.size()],
            bodies.allocate(words)
        };
        commands.dispatch(device.kernel(Pieces.CONCATENATE), words, joining, scratch.buffer(), bodies.buffer());
        return IntStream.range(0, pages.size())
                .mapToObj(page -> new Pieces.Piece(ends[page], ends[page + 1] - ends[page]))
                .toList();
    }

    private static void addFragment(List<IntList> tables, int... entries) {
        IntStream.range(0, entries.length).forEach(table -> tables.get(table).add(entries[table]));
    }
}
