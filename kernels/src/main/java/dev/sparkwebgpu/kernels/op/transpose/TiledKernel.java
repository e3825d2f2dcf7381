package dev.sparkwebgpu.kernels.op.transpose;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.device.DeviceLimits;
import dev.sparkwebgpu.kernels.device.Limit;
import dev.sparkwebgpu.kernels.shader.KernelSource;
import dev.sparkwebgpu.kernels.shader.WgslLibrary;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The kernel that transposes through a tile in workgroup memory.
 *
 * @param cellsPerInvocation how many cells each invocation brings into the tile
 */
record TiledKernel(ElementWidth width, int workgroupSize, int cellsPerInvocation) {
    private static final Map<TiledKernel, KernelSource> SOURCES = new ConcurrentHashMap<>();
    // Several reads must be in flight for each invocation, or the memory's latency sets the speed.
    private static final List<Integer> CELLS_PER_INVOCATION = List.of(16, 8, 4);
    private static final int SLOT_BITS = 14;

    /** The kernel with the largest tile that fits the device, if any does. */
    static Optional<TiledKernel> fitting(DeviceLimits limits, ElementWidth width) {
        return CELLS_PER_INVOCATION.stream()
                .map(cells -> new TiledKernel(width, limits.workgroupSize(), cells))
                .filter(kernel -> Sizes.roundUp((long) kernel.tileCells() * Integer.BYTES, 16)
                        <= limits.get(Limit.WORKGROUP_MEMORY_BYTES))
                .findFirst();
    }

    /**
     * Empty if the last axis does not move, or if the plane is too small to occupy a workgroup. The direct kernel is as
     * fast then.
     */
    Optional<Launch> launch(Transposition transposition) {
        List<Transposition.Axis> axes = new ArrayList<>(transposition.mergedAxes());
        Transposition.Axis down = axes.remove(0);
        return axes.stream()
                .filter(across -> across.inputStride() == 1 && across.size() * down.size() >= workgroupSize)
                .findFirst()
                .map(across -> launch(across, down, axes));
    }

    private Launch launch(Transposition.Axis across, Transposition.Axis down, List<Transposition.Axis> others) {
        Tile tile = Tile.cut(across.size(), down.size(), capacity());
        List<Transposition.Axis> axes =
                new ArrayList<>(List.of(inSteps(across, tile.width()), inSteps(down, tile.height())));
        others.stream().filter(axis -> !axis.equals(across)).forEach(axes::add);
        int tiles = axes.stream().mapToInt(Transposition.Axis::size).reduce(1, Math::multiplyExact);
        int parts = width.parts();
        List<Integer> words = new ArrayList<>(divisor(tile.width() * parts));
        words.addAll(divisor(width.wordsTouched(tile.height())));
        words.addAll(List.of(tile.width(), tile.height(), across.size(), down.size()));
        words.addAll(List.of(down.inputStride() * parts, across.outputStride() * parts, tile.pitch() * parts, tiles));
        return new Launch(
                SOURCES.computeIfAbsent(this, TiledKernel::source), (long) tiles * workgroupSize, axes, words);
    }

    private static Transposition.Axis inSteps(Transposition.Axis axis, int step) {
        return new Transposition.Axis(
                (int) Sizes.ceilDiv(axis.size(), step), axis.inputStride() * step, axis.outputStride() * step);
    }

    /** A number, with the multiplier and the shift that divide any slot of a tile by it exactly. */
    private static List<Integer> divisor(int value) {
        int shift = SLOT_BITS + Long.numberOfTrailingZeros(Sizes.nextPowerOfTwo(value));
        return List.of(value, (int) Sizes.ceilDiv(1L << shift, value), shift, 0);
    }

    private int capacity() {
        return workgroupSize * cellsPerInvocation / width.parts();
    }

    private int tileCells() {
        return Tile.padded(capacity()) * width.parts();
    }

    /** The reads are written out, since the guard that wgpu puts in each loop can keep a driver from unrolling it. */
    private KernelSource source() {
        String wgsl = WgslLibrary.resource("transpose/tiled.wgsl")
                + "\nconst TILE_CELLS = " + tileCells() + ";\n"
                + "\nfn load_tile(origin: u32, last: vec2<u32>, local: u32) {\n"
                + forEachCell("let cell$ = fetch(origin, last, local + $u * WORKGROUP_SIZE);")
                + forEachCell("keep(local + $u * WORKGROUP_SIZE, cell$);")
                + "}\n";
        return width.link("transpose_tiled", wgsl);
    }

    private String forEachCell(String statement) {
        return IntStream.range(0, cellsPerInvocation)
                .mapToObj(cell -> "    " + statement.replace("$", Integer.toString(cell)) + "\n")
                .collect(Collectors.joining());
    }
}
