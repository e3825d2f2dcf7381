package dev.sparkwebgpu.kernels.op.decode;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sparkwebgpu.kernels.TestDevices;
import dev.sparkwebgpu.kernels.device.Commands;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Lease;
import dev.sparkwebgpu.kernels.expr.Flag;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SizedValuesTest {
    private static final int TABLE = 2;
    private static final int ADDRESS = 31;
    private static final int STARTS = 1 << 17;

    /** Returns the flags and then the starts. The page may be cut short, or padded. */
    private static List<Integer> findStarts(List<byte[]> values, int moreBytes) {
        ByteBuffer batch =
                ByteBuffer.allocate(1 << 20).order(ByteOrder.LITTLE_ENDIAN).position(ADDRESS);
        values.forEach(value -> batch.putInt(value.length).put(value));
        int size = batch.position() - ADDRESS + moreBytes;
        batch.putInt(-1).clear().asIntBuffer().put(TABLE + 1, new int[] {ADDRESS, values.size(), size, STARTS});
        SizedValues sized = new SizedValues();
        sized.add(0, values.size());
        GpuDevice device = TestDevices.shared();
        try (Lease lease = device.reserve("test", batch.capacity());
                Commands commands = device.commands()) {
            commands.write(lease.buffer(0), batch.clear());
            sized.findStarts(device, commands, lease.buffer(0), 1, TABLE);
            commands.read(lease.buffer(0), batch.clear());
            commands.await();
        }
        return IntStream.concat(IntStream.of(0), IntStream.rangeClosed(STARTS, STARTS + values.size()))
                .mapToObj(word -> batch.getInt(word * Integer.BYTES))
                .toList();
    }

    private static List<byte[]> randomValues(int count, int longest, int percentOfZeros) {
        Random random = new Random(count);
        return Stream.generate(() -> {
                    byte[] value = new byte[random.nextInt(longest + 1)];
                    for (int at = 0; at < value.length; at++) {
                        value[at] = (byte) (random.nextInt(100) < percentOfZeros ? 0 : random.nextInt(1, 256));
                    }
                    return value;
                })
                .limit(count)
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "1, 0, 0",
        "3, 9, 0",
        "5000, 0, 0",
        "3000, 2, 0",
        "3000, 90, 0",
        "2000, 30, 70",
        "900, 40, 100",
        "9, 30000, 0",
        "40, 900, 75"
    })
    void valuesAreFoundHoweverTheyLookAndWhateverFollowsThem(int count, int longest, int percentOfZeros) {
        List<byte[]> values = randomValues(count, longest, percentOfZeros);
        List<Integer> expected = new ArrayList<>(List.of(0, 0));
        values.forEach(value -> expected.add(expected.get(expected.size() - 1) + Integer.BYTES + value.length));
        for (int padding : new int[] {0, 3, 2000}) {
            assertEquals(expected, findStarts(values, padding));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5000})
    void aPageThatEndsEarlyIsFlaggedAndGivesEmptyValues(int missingBytes) {
        List<Integer> found = findStarts(randomValues(1000, 40, 0), -missingBytes);
        assertEquals(Flag.BAD_VALUE.bit(), found.get(0));
        assertEquals(
                IntStream.rangeClosed(0, 1000).mapToObj(index -> 4 * index).toList(), found.subList(1, found.size()));
    }
}
