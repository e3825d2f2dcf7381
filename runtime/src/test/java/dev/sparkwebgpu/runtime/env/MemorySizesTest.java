package dev.sparkwebgpu.runtime.env;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Optional;
import java.util.OptionalLong;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;

class MemorySizesTest {
    private static MemorySizes of(String master, String... keysAndValues) {
        SparkConf conf = new SparkConf(false).setMaster(master);
        for (int at = 0; at < keysAndValues.length; at += 2) {
            conf.set("spark." + keysAndValues[at], keysAndValues[at + 1]);
        }
        return MemorySizes.of(conf);
    }

    @Test
    void inAContainerBatchesGetHalfOfTheOverhead() {
        MemorySizes small = of("yarn", "executor.memory", "10g");
        assertEquals(512 << 20, small.offHeapBytes());
        assertTrue(small.shortage().orElseThrow().contains("only 1024 MiB"));
        assertEquals(192 << 20, of("yarn").offHeapBytes());
        assertEquals(
                OptionalLong.of(4L << 30),
                of("k8s://cluster", "executor.memory", "10g", "kubernetes.memoryOverheadFactor", "0.4")
                        .overheadBytes());
        assertEquals(
                Optional.empty(),
                of("k8s://cluster", "executor.memoryOverhead", "2048").shortage());
    }

    @Test
    void elsewhereTheyGetTheDirectMemory() {
        MemorySizes local = of("local[48]", "task.cpus", "2");
        assertEquals(24, local.tasks());
        assertEquals(local.directBytes(), local.offHeapBytes());
        assertEquals(Optional.empty(), local.shortage());
        assertEquals(3, of("local-cluster[2,3,1024]", "executor.cores", "3").tasks());
    }
}
