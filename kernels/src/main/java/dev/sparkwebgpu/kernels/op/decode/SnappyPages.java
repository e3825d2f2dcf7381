package dev.sparkwebgpu.kernels.op.decode;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.DeviceLimits;
import dev.sparkwebgpu.kernels.device.GpuBuffer;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Limit;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The pages of a batch that the device decompresses. Their bytes follow each other, each page's from a whole word. A page
 * that is not valid Snappy of its stated size raises {@link Flag#BAD_VALUE}.
 */
final class SnappyPages {
    /** Addresses within a page are multiplied by the size of a workgroup. */
    private static final int LARGEST = 2 << 20;

    private static final int MOST_STRETCHES = 1024;
    private static final int WORKGROUP_BYTES_PER_STRETCH = 32;
    private static final int SHORTEST_STRETCH = 64;
    private static final int LONGEST_PIECE = 64;
    private static final int BYTES_PER_PIECE = 8;
    private static final int WORDS_PER_PAGE = 5;
    private static final Map<Long, KernelSource> KERNELS = new ConcurrentHashMap<>();

    private final IntList pages = new IntList();
    private final long mostPieces;

    /** {@code mostWorkspace} bounds the buffer that {@link #decompress} works in. */
    SnappyPages(long mostWorkspace) {
        mostPieces = mostWorkspace / BYTES_PER_PIECE;
    }

    static KernelSource kernel(DeviceLimits limits) {
        return KERNELS.computeIfAbsent(
                stretches(limits),
                stretches -> WgslLibrary.link(
                        "decode/snappy",
                        WgslLibrary.resource("decode/snappy.wgsl")
                                + "const STRETCHES = %su;\nconst SHORTEST_STRETCH = %su;\nconst LONGEST_PIECE = %su;\n"
                                        .formatted(stretches, SHORTEST_STRETCH, LONGEST_PIECE)));
    }

    /** A page takes as long as its longest stretch, so workgroups are as large as they can be. */
    private static long stretches(DeviceLimits limits) {
        return limits.workgroupSize(
                Math.min(limits.get(Limit.WORKGROUP_MEMORY_BYTES) / WORKGROUP_BYTES_PER_STRETCH, MOST_STRETCHES));
    }

    /** {@code length} is that of the page's elements, and {@code size} that of its bytes. */
    boolean allows(int length, int size) {
        return size <= LARGEST && piecesOf(length) <= mostPieces;
    }

    /** An element has two bytes at least, a stretch's end may cut one, and a last piece marks the page's end. */
    private static int piecesOf(int length) {
        return length / 2 + length / SHORTEST_STRETCH + 2;
    }

    /** Returns the offset that the page's bytes will have among those of all pages. */
    int add(int address, int length, int size) {
        int offset = bytes();
        for (int word : new int[] {address, length, offset, size, firstPiece(count())}) {
            pages.add(word);
        }
        return offset;
    }

    int count() {
        return pages.size() / WORDS_PER_PAGE;
    }

    void truncate(int count) {
        pages.truncate(count * WORDS_PER_PAGE);
    }

    /** Where a page's pieces begin, or those of the last one end. */
    private int firstPiece(int page) {
        int before = (page - 1) * WORDS_PER_PAGE;
        return page == 0 ? 0 : pages.get(before + 4) + piecesOf(pages.get(before + 1));
    }

    /** The size of all pages once decompressed. */
    int bytes() {
        int last = pages.size() - WORDS_PER_PAGE;
        return last < 0 ? 0 : pages.get(last + 2) + (int) Sizes.roundUp(pages.get(last + 3), Integer.BYTES);
    }

    long directoryBytes() {
        return (long) pages.size() * Integer.BYTES;
    }

    ByteBuffer directory() {
        return pages.toBytes();
    }

    long workspaceBytes() {
        return Math.min(firstPiece(count()), mostPieces) * BYTES_PER_PIECE;
    }

    /** {@code directory} and {@code output} are word addresses in the batch's buffer. */
    void decompress(GpuDevice device, Commands commands, GpuBuffer batch, GpuBuffer pieces, int directory, int output) {
        for (int first = 0, end = 0; first < count(); first = end) {
            while (end < count() && firstPiece(end + 1) - firstPiece(first) <= mostPieces) {
                end++;
            }
            int[] parameters = {
                0,
                0,
                0,
                0,
                directory + first * WORDS_PER_PAGE,
                end - first,
                firstPiece(first),
                output,
                Flag.BAD_VALUE.bit()
            };
            commands.dispatch(
                    device.kernel(kernel(device.limits())),
                    (end - first) * stretches(device.limits()),
                    parameters,
                    batch,
                    pieces);
        }
    }
}
