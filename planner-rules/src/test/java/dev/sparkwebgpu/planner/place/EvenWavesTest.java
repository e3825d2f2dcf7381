package dev.sparkwebgpu.planner.place;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvenWavesTest {
    @ParameterizedTest
    @CsvSource({
        "17, 16, 100000, 16",
        "17, 16, 3000000, 32",
        "25, 16, 100000, 25",
        "32, 16, 3000000, 32",
        "9, 16, 3000000, 9",
        "65, 64, 9000000, 65"
    })
    void smallTasksAreSpreadAndLargeOnesDivided(int tasks, int slots, long partitionBytes, int expected) {
        long[] sizes = new long[200];
        Arrays.fill(sizes, partitionBytes);
        assertEquals(expected, EvenWaves.inWholeWaves(tasks, sizes, slots));
    }

    @Test
    void everyPartitionIsReadOnce() {
        assertArrayEquals(new int[] {0, 2, 2, 3, 3, 6}, EvenWaves.evenBounds(new long[] {5, 5, 11, 0, 9, 0}, 3));
        assertArrayEquals(new int[] {0, 1, 1, 3}, EvenWaves.evenBounds(new long[] {100, 1, 0}, 3));
        assertArrayEquals(new int[] {0, 3}, EvenWaves.evenBounds(new long[3], 2));
    }
}
