package dev.sparkwebgpu.kernels.op.transpose;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.TestDevices;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Lease;
import dev.sparkwebgpu.kernels.device.Limit;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

class TransposerTest {
    private static final List<Integer> WIDTHS = List.of(1, 8, 16, 32, 64, 128);
    private static final List<Integer> SIZES = List.of(1, 2, 3, 5, 17, 33, 67);
    private static final int INPUT_ADDRESS = 3;
    private static final int OUTPUT_ADDRESS = 5;

    /** The index in the input of an output element, by way of its coordinates. */
    private static int sourceOf(Transposition transposition, int index) {
        List<Integer> shape = transposition.shape();
        int[] coordinates = new int[shape.size()];
        int left = index;
        for (int axis = shape.size() - 1; axis >= 0; axis--) {
            int source = transposition.permutation().get(axis);
            coordinates[source] = left % shape.get(source);
            left /= shape.get(source);
        }
        int source = 0;
        for (int axis = 0; axis < shape.size(); axis++) {
            source = source * shape.get(axis) + coordinates[axis];
        }
        return source;
    }

    private static void copyElement(byte[] input, int from, byte[] output, int to, int bits) {
        if (bits == 1) {
            int bit = input[INPUT_ADDRESS * 4 + from / 8] >> (from % 8) & 1;
            int at = OUTPUT_ADDRESS * 4 + to / 8;
            output[at] = (byte) ((output[at] & ~(1 << (to % 8))) | bit << (to % 8));
        } else {
            int bytes = bits / 8;
            System.arraycopy(input, INPUT_ADDRESS * 4 + from * bytes, output, OUTPUT_ADDRESS * 4 + to * bytes, bytes);
        }
    }

    private static byte[] noise(int elements, int bits, int seed) {
        byte[] bytes = new byte[(int) Sizes.ceilDiv((long) elements * bits, 32) * 4 + 32];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    /** Checks a transposition of rows that start at these elements, or are null at -1, and that nothing else changes. */
    private static boolean check(
            GpuDevice device, Transposition transposition, int bits, boolean placed, int... starts) {
        int elements = transposition.elements();
        int length = Arrays.stream(starts).max().orElseThrow() + elements;
        byte[] input = noise(length, bits, 1);
        byte[] output = noise(length, bits, 2);
        byte[] expected = output.clone();
        ByteBuffer tables = ByteBuffer.allocate(8 * starts.length + 4).order(ByteOrder.LITTLE_ENDIAN);
        IntBuffer offsets = tables.asIntBuffer().put(starts).put(0);
        int written = 0;
        for (int start : starts) {
            for (int index = 0; start >= 0 && index < elements; index++) {
                copyElement(input, start + sourceOf(transposition, index), expected, written++, bits);
            }
            offsets.put(written);
        }
        Transposer transposer = new Transposer(device, transposition, bits);
        try (Lease lease = device.reserve("test", input.length, output.length, tables.capacity());
                Commands commands = device.commands()) {
            commands.write(lease.buffer(0), ByteBuffer.wrap(input));
            commands.write(lease.buffer(1), ByteBuffer.wrap(output));
            commands.write(lease.buffer(2), tables);
            Transposer.Elements from = new Transposer.Elements(lease.buffer(0), INPUT_ADDRESS);
            Transposer.Elements to = new Transposer.Elements(lease.buffer(1), OUTPUT_ADDRESS);
            if (placed) {
                transposer.record(
                        commands, new Transposer.Rows(starts.length, lease.buffer(2), 0, starts.length), from, to);
            } else {
                transposer.record(commands, starts.length, from, to);
            }
            commands.read(lease.buffer(1), ByteBuffer.wrap(output));
            commands.await();
        }
        assertArrayEquals(expected, output, transposition + " of " + bits + " bits");
        return transposer.isTiled();
    }

    private static boolean check(GpuDevice device, Transposition transposition, int bits) {
        return check(device, transposition, bits, false, 0, transposition.elements());
    }

    private static List<List<Integer>> permutations(int rank) {
        if (rank == 0) {
            return List.of(List.of());
        }
        List<List<Integer>> all = new ArrayList<>();
        for (List<Integer> shorter : permutations(rank - 1)) {
            for (int at = 0; at < rank; at++) {
                List<Integer> longer = new ArrayList<>(shorter);
                longer.add(at, rank - 1);
                all.add(longer);
            }
        }
        return all;
    }

    private static Transposition withRandomShape(List<Integer> permutation, Random random) {
        while (true) {
            List<Integer> shape = permutation.stream()
                    .map(axis -> SIZES.get(random.nextInt(SIZES.size())))
                    .toList();
            if (shape.stream().mapToLong(size -> size).reduce(1, (a, b) -> a * b) < 40_000) {
                return new Transposition(shape, permutation);
            }
        }
    }

    @ParameterizedTest
    @FieldSource("WIDTHS")
    void followsEveryPermutationUpToRankFourAndSeededOnesAbove(int bits) {
        Random random = new Random(bits);
        Set<Boolean> tiled = new HashSet<>();
        for (int rank = 1; rank <= Transposition.MOST_AXES; rank++) {
            List<List<Integer>> permutations = permutations(rank);
            Collections.shuffle(permutations, random);
            for (List<Integer> permutation : permutations.subList(0, Math.min(24, permutations.size()))) {
                for (int turn = 0; turn < 2; turn++) {
                    tiled.add(check(TestDevices.shared(), withRandomShape(permutation, random), bits));
                }
            }
        }
        assertEquals(Set.of(true, false), tiled);
    }

    @ParameterizedTest
    @CsvSource({"1024, 49152, 65535", "256, 16384, 65535", "128, 16384, 65535", "32, 1024, 16"})
    void tilesPlanesOfAnyProportionsWithinTheLimits(long invocations, long memory, long workgroups) {
        Map<Limit, Long> limits = Map.of(
                Limit.WORKGROUP_INVOCATIONS, invocations,
                Limit.WORKGROUP_MEMORY_BYTES, memory,
                Limit.WORKGROUPS_PER_DIMENSION, workgroups);
        int[][] planes = {{5001, 3}, {3, 5001}, {4099, 2}, {2, 4099}, {128, 128}, {65, 131}, {16, 16}};
        try (GpuDevice device = TestDevices.open(limits)) {
            for (int bits : WIDTHS) {
                for (int[] plane : planes) {
                    assertTrue(check(device, Transposition.ofMatrix(plane[0], plane[1]), bits));
                }
            }
        }
    }

    @Test
    void gathersWhenNoTileFits() {
        try (GpuDevice device = TestDevices.open(Map.of(Limit.WORKGROUP_MEMORY_BYTES, 2048L))) {
            assertFalse(check(device, Transposition.ofMatrix(65, 131), 32));
        }
    }

    @ParameterizedTest
    @FieldSource("WIDTHS")
    void takesRowsFromAnywhereAndSkipsNullOnes(int bits) {
        GpuDevice device = TestDevices.shared();
        int[] starts = {-1, 9001, 7, -1, -1, 3003, -1};
        assertTrue(check(device, new Transposition(List.of(19, 23, 3), List.of(2, 0, 1)), bits, true, starts));
        assertFalse(check(device, new Transposition(List.of(19, 23, 3), List.of(1, 0, 2)), bits, true, starts));
    }

    @Test
    void writesNothingForAnEmptyTensor() {
        assertFalse(check(TestDevices.shared(), new Transposition(List.of(40, 0, 40), List.of(2, 1, 0)), 32));
    }

    @Test
    void returnsAMatrixThatIsTransposedTwiceAndCompilesOnce() {
        byte[] matrix = new byte[301 * 77 * Long.BYTES];
        new Random(0).nextBytes(matrix);
        byte[] result = new byte[matrix.length];
        try (GpuDevice device = TestDevices.open(Map.of());
                Lease lease = device.reserve("test", matrix.length, matrix.length, matrix.length);
                Commands commands = device.commands()) {
            long compilations = device.compilations();
            commands.write(lease.buffer(0), ByteBuffer.wrap(matrix));
            Transposer.recordMatrix(device, commands, 301, 77, Long.SIZE, lease.buffer(0), lease.buffer(1));
            Transposer.recordMatrix(device, commands, 77, 301, Long.SIZE, lease.buffer(1), lease.buffer(2));
            commands.read(lease.buffer(2), ByteBuffer.wrap(result));
            commands.await();
            assertEquals(compilations + 1, device.compilations());
        }
        assertArrayEquals(matrix, result);
    }

    @Test
    void mergesAxesThatStayAdjacent() {
        assertEquals(
                List.of(new Transposition.Axis(224 * 200, 3, 1), new Transposition.Axis(3, 1, 224 * 200)),
                new Transposition(List.of(224, 1, 200, 3), List.of(1, 3, 0, 2)).mergedAxes());
    }

    @Test
    void refusesWhatIsNotAPermutation() {
        Exception refusal =
                assertThrows(IllegalArgumentException.class, () -> new Transposition(List.of(2, 3), List.of(1, 1)));
        assertEquals("[1, 1] is not a permutation of the axes of [2, 3]", refusal.getMessage());
    }
}
