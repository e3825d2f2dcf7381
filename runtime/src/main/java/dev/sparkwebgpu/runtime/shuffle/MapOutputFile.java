package dev.sparkwebgpu.runtime.shuffle;

import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.ShuffleBlock;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;
import net.jpountz.lz4.LZ4BlockOutputStream;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.xxhash.XXHashFactory;
import org.apache.commons.io.output.ProxyOutputStream;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.io.CompressionCodec$;
import org.apache.spark.io.LZ4CompressionCodec;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.serializer.SerializationStream;
import org.apache.spark.shuffle.ShuffleWriteMetricsReporter;
import org.apache.spark.shuffle.api.ShuffleMapOutputWriter;
import org.apache.spark.shuffle.checksum.ShuffleChecksumSupport;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.apache.spark.shuffle.sort.io.LocalDiskShuffleDataIO;
import org.apache.spark.shuffle.sort.io.LocalDiskShuffleMapOutputWriter;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Writes a map task's file as Spark's sort shuffle does. Spark's writer would copy every block into a sorter, and set up
 * a compressor for each partition, which costs more than the writing when partitions are many.
 */
final class MapOutputFile {
    // A reader allocates this much for each partition of each file, so it is no larger than Spark's own.
    private static final int LZ4_BLOCK_BYTES = 32 << 10;
    // The page cache takes a few long writes faster than one for each block.
    private static final int BYTES_PER_WRITE = 256 << 10;
    // The seed of the checksums that Spark's reader expects.
    private static final int LZ4_SEED = 0x9747b28c;
    private static final ShuffleChecksumSupport CHECKSUMS = new ShuffleChecksumSupport() {};

    private MapOutputFile() {}

    /** Whether all the settings that affect how a shuffle is written have their defaults. */
    static boolean suits(ShuffleDependency<?, ?, ?> shuffle) {
        SparkEnv spark = SparkEnv.get();
        String localDisk = LocalDiskShuffleDataIO.class.getName();
        return spark.shuffleManager().getClass() == SortShuffleManager.class
                && spark.conf()
                        .get("spark.shuffle.sort.io.plugin.class", localDisk)
                        .equals(localDisk)
                && spark.conf().getBoolean("spark.shuffle.compress", true)
                && CompressionCodec$.MODULE$.createCodec(spark.conf()) instanceof LZ4CompressionCodec
                && !spark.serializerManager().encryptionEnabled()
                && !shuffle.shuffleMergeAllowed();
    }

    /** Without {@code compresses}, the bytes go into LZ4's stored blocks, since Spark's reader always decompresses. */
    static MapStatus write(
            Collection<ShuffleBlock.Packed> blocks,
            boolean compresses,
            ShuffleDependency<?, ?, ?> shuffle,
            long mapId,
            TaskContext task,
            ShuffleWriteMetricsReporter metrics) {
        long start = System.nanoTime();
        SparkEnv spark = SparkEnv.get();
        // Ask for a writer and drop it, since the manager later deletes only the files of tasks that have asked.
        spark.shuffleManager()
                .getWriter(shuffle.shuffleHandle(), mapId, task, metrics)
                .stop(false);
        int partitions = shuffle.partitioner().numPartitions();
        ShuffleMapOutputWriter file = new LocalDiskShuffleMapOutputWriter(
                shuffle.shuffleId(),
                mapId,
                partitions,
                ((SortShuffleManager) spark.shuffleManager()).shuffleBlockResolver(),
                spark.conf());
        long[] lengths;
        try {
            lengths = fill(
                    file,
                    blocks,
                    compresses ? LZ4Factory.fastestInstance().fastCompressor() : new NoGain(),
                    shuffle,
                    CHECKSUMS.createPartitionChecksums(partitions, spark.conf()));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        metrics.incRecordsWritten(blocks.size());
        metrics.incBytesWritten(Arrays.stream(lengths).sum());
        metrics.incWriteTime(System.nanoTime() - start);
        return MapStatuses.of(spark.blockManager().shuffleServerId(), lengths, mapId, 0);
    }

    /** Returns the length of each partition. One LZ4 stream serves all, and ends a block at each partition's end. */
    private static long[] fill(
            ShuffleMapOutputWriter file,
            Collection<ShuffleBlock.Packed> blocks,
            LZ4Compressor compressor,
            ShuffleDependency<?, ?, ?> shuffle,
            Checksum[] checksums)
            throws IOException {
        Map<Integer, List<ShuffleBlock.Packed>> byPartition = blocks.stream()
                .collect(Collectors.groupingBy(ShuffleBlock::partition, TreeMap::new, Collectors.toList()));
        byte[] room = new byte
                [blocks.stream()
                        .mapToInt(ShuffleBlock.Packed::recordBytes)
                        .max()
                        .orElse(0)];
        Partitions target = new Partitions();
        Checksum ofBlocks =
                XXHashFactory.fastestInstance().newStreamingHash32(LZ4_SEED).asChecksum();
        SerializationStream rows = shuffle.serializer()
                .newInstance()
                .serializeStream(new LZ4BlockOutputStream(
                        new BufferedOutputStream(target, BYTES_PER_WRITE),
                        LZ4_BLOCK_BYTES,
                        compressor,
                        ofBlocks,
                        true));
        try {
            for (Map.Entry<Integer, List<ShuffleBlock.Packed>> partition : byPartition.entrySet()) {
                try (OutputStream bytes =
                        file.getPartitionWriter(partition.getKey()).openStream()) {
                    target.switchTo(
                            checksums.length == 0
                                    ? bytes
                                    : new CheckedOutputStream(bytes, checksums[partition.getKey()]));
                    partition
                            .getValue()
                            .forEach(block -> rows.writeValue(block.recordIn(room), Scala.tag(InternalRow.class)));
                    rows.flush();
                }
            }
            return file.commitAllPartitions(CHECKSUMS.getChecksumValues(checksums))
                    .getPartitionLengths();
        } catch (IOException | RuntimeException failure) {
            file.abort(failure);
            throw failure;
        }
    }

    /** Writes to one partition after another. */
    private static final class Partitions extends ProxyOutputStream {
        Partitions() {
            super(OutputStream.nullOutputStream());
        }

        void switchTo(OutputStream partition) {
            out = partition;
        }
    }

    /** A compressor that never shortens a block, so that LZ4's stream stores each block unchanged. */
    private static final class NoGain extends LZ4Compressor {
        @Override
        public int compress(byte[] source, int start, int length, byte[] target, int targetStart, int room) {
            return length;
        }

        @Override
        public int compress(ByteBuffer source, int start, int length, ByteBuffer target, int targetStart, int room) {
            return length;
        }
    }
}
