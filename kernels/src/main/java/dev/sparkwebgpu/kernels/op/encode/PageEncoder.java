package dev.sparkwebgpu.kernels.op.encode;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.DeviceBatch;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.Arena;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import dev.sparkwebgpu.kernels.op.cells.RowSlice;
import dev.sparkwebgpu.kernels.op.encode.Pieces.Piece;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Encodes a batch as Parquet pages, which go to {@code taker} in place of any batch of output. All leaves go through each
 * step together, so a batch waits for the device four times however wide it is.
 *
 * @param dictionaries those of the leaves' chunks so far
 * @param values how many values and lists the batch has, at all depths
 * @param taker is called once, after all has succeeded
 */
public record PageEncoder(
        List<StoredLeaf> leaves,
        List<Dictionary> dictionaries,
        PageLimits limits,
        boolean usesSnappy,
        long values,
        Consumer<List<Chunk>> taker)
        implements DeviceProgram {
    /** It stands for any encoder, where a device is checked. */
    public static final PageEncoder OF_NO_COLUMNS =
            new PageEncoder(List.of(), List.of(), new PageLimits(1, 1, 1), true, 0, chunks -> {});

    // A bound on the scratch space for a value's levels and index, and for its place in a hash table.
    private static final int SCRATCH_BYTES_PER_VALUE = 48;

    private static final long SMALLEST_WORKSPACE = 4 << 20;

    /** One leaf's pages, and its dictionary after them. */
    public record Chunk(List<EncodedPage> pages, Dictionary dictionary) {}

    /** The most rows of these types that a batch should have. */
    public static int mostRows(GpuDevice device, List<ColumnType> types) {
        return (int) Math.max(
                1,
                DeviceProgram.largestBuffer(device)
                        / SCRATCH_BYTES_PER_VALUE
                        / Math.max(1, ColumnType.flatCount(types)));
    }

    public static long mostBytes(GpuDevice device) {
        return DeviceProgram.largestBuffer(device) / 4;
    }

    @Override
    public List<ColumnType> outputTypes() {
        return List.of();
    }

    @Override
    public List<KernelSource> kernels() {
        return Stream.of(LeafValues.KERNELS, List.of(HybridRuns.KERNEL, Pieces.CONCATENATE), SnappyCompressor.KERNELS)
                .flatMap(List::stream)
                .toList();
    }

    /** Scratch space, and a buffer for the pages. Snappy needs three times their size. */
    @Override
    public List<Long> workspace(GpuDevice device, long inputBytes, int inputRows) {
        long pages = inputBytes + Integer.BYTES * values;
        long known = dictionaries.stream()
                .mapToLong(dictionary -> dictionary.plain().limit())
                .max()
                .orElse(0);
        return LongStream.of(Math.max(pages * 13 / 4, inputBytes + SCRATCH_BYTES_PER_VALUE * values) + 8 * known, pages)
                .map(bytes -> Math.min(
                        Sizes.nextPowerOfTwo(Math.max(bytes, SMALLEST_WORKSPACE)), DeviceProgram.largestBuffer(device)))
                .boxed()
                .toList();
    }

    @Override
    public boolean run(Execution execution, DeviceBatch input, long skippedRows, Receiver receiver) {
        Commands commands = execution.commands();
        RowSlice slice = RowSlice.of(execution, input, execution.workspace().get(0));
        int empty = slice.scratch().mark();
        List<LeafValues> columns = IntStream.range(0, leaves.size())
                .mapToObj(leaf -> new LeafValues(slice, leaves.get(leaf), dictionaries.get(leaf), limits))
                .toList();
        FlaggedException.await(commands, slice.scratch().buffer());

        HybridRuns runs = new HybridRuns(slice);
        List<ChunkLayout> layouts = columns.stream()
                .map(column -> new ChunkLayout(column, limits, runs))
                .toList();
        runs.write();

        Arena bodies = new Arena("A batch's pages", execution.workspace().get(1));
        Pieces details = new Pieces(slice.scratch());
        List<Commands.Span> ofDetails = new ArrayList<>();
        Pieces parts = new Pieces(slice.scratch());
        List<Chunk> chunks = new ArrayList<>();
        List<Piece> places = new ArrayList<>();
        for (ChunkLayout layout : layouts) {
            List<Piece> own = layout.addBodies(parts);
            places.addAll(own);
            chunks.add(layout.chunk(
                    input.rows(),
                    own,
                    (piece, target) ->
                            ofDetails.add(new Commands.Span(details.add(piece).address(), target))));
        }
        parts.writeTo(slice, bodies);
        int end = details.writeTo(slice, bodies);
        commands.read(bodies.since(end), ofDetails);
        bodies.release(end);
        slice.scratch().release(empty);

        List<Commands.Span> stored = (usesSnappy ? SnappyCompressor.compress(slice, places, bodies) : places)
                .stream()
                        .map(page -> new Commands.Span(page.address(), ByteBuffer.allocate(page.size())))
                        .toList();
        commands.read(bodies.since(0), stored);
        commands.await();
        Iterator<Commands.Span> remaining = stored.iterator();
        chunks.forEach(chunk ->
                chunk.pages().replaceAll(page -> page.withBody(remaining.next().bytes())));
        taker.accept(chunks);
        return true;
    }
}
