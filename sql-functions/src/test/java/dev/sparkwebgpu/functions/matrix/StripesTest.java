package dev.sparkwebgpu.functions.matrix;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How columns are cut into stripes, and how a stripe's blocks find their partition. */
class StripesTest {
    @ParameterizedTest
    @CsvSource({"1, 1", "3, 200", "10, 2", "257, 1", "100000, 7"})
    void stripesCoverEachColumnOnceAndPartitionsGetThemInOrder(int columns, int partitions) {
        Stripes stripes = new Stripes(columns, partitions);
        assertEquals(0, stripes.firstColumn(0));
        assertEquals(columns, stripes.firstColumn(stripes.count()));
        int previous = 0;
        for (int stripe = 0; stripe < stripes.count(); stripe++) {
            int width = stripes.firstColumn(stripe + 1) - stripes.firstColumn(stripe);
            assertTrue(width >= 1 && width <= 64, "width " + width);
            int partition = stripes.partitionOf(stripe);
            assertTrue(partition >= previous && partition < partitions, "partition " + partition);
            assertTrue(stripes.owners().get(partition));
            previous = partition;
        }
    }

    @Test
    void onlyPartitionsWithStripesAndTheFirstNeedTheIndices() {
        assertArrayEquals(new int[] {0, 5}, new Stripes(2, 10).owners().stream().toArray());
        assertEquals(0, new Stripes(0, 10).count());
        assertArrayEquals(new int[] {0}, new Stripes(0, 10).owners().stream().toArray());
    }

    @Test
    void keysKeepTheirPartitionAndStripeAndSortTheIndicesFirst() {
        BlockPartitioner partitioner = new BlockPartitioner(200);
        long previous = -1;
        for (int partition : List.of(0, 1, 199)) {
            for (int stripe : List.of(BlockPartitioner.INDICES, 0, 1, 1 << 25)) {
                long key = BlockPartitioner.key(partition, stripe);
                assertEquals(partition, partitioner.getPartition(key));
                assertEquals(stripe, BlockPartitioner.stripeOf(key));
                assertTrue(key > previous);
                previous = key;
            }
        }
    }
}
