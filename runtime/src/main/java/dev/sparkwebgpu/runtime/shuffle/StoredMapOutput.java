package dev.sparkwebgpu.runtime.shuffle;

import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.ShuffleBlock;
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

/** Writes a map task's file as Spark's sort shuffle does, but without compressing it. The bytes go into LZ4's stored blocks, which Spark's reader accepts. */
final class StoredMapOutput {
    private static final int LARGEST_BLOCK = 256 << 10;
    private static final int SMALLEST_BLOCK = 64;
    private static final ShuffleChecksumSupport CHECKSUMS = new ShuffleChecksumSupport() {};

    private StoredMapOutput() {}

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

    static MapStatus write(
            Collection<ShuffleBlock.Packed> blocks,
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
            lengths = fill(file, blocks, shuffle, CHECKSUMS.createPartitionChecksums(partitions, spark.conf()));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        metrics.incRecordsWritten(blocks.size());
        metrics.incBytesWritten(Arrays.stream(lengths).sum());
        metrics.incWriteTime(System.nanoTime() - start);
        return MapStatuses.of(spark.blockManager().shuffleServerId(), lengths, mapId, 0);
    }

    /** Returns the length of each partition. */
    private static long[] fill(
            ShuffleMapOutputWriter file,
            Collection<ShuffleBlock.Packed> blocks,
            ShuffleDependency<?, ?, ?> shuffle,
            Checksum[] checksums)
            throws IOException {
        Map<Integer, List<ShuffleBlock.Packed>> byPartition = blocks.stream()
                .collect(Collectors.groupingBy(ShuffleBlock::partition, TreeMap::new, Collectors.toList()));
        try {
            for (Map.Entry<Integer, List<ShuffleBlock.Packed>> partition : byPartition.entrySet()) {
                OutputStream bytes = file.getPartitionWriter(partition.getKey()).openStream();
                append(
                        partition.getValue(),
                        shuffle,
                        checksums.length == 0 ? bytes : new CheckedOutputStream(bytes, checksums[partition.getKey()]));
            }
            return file.commitAllPartitions(CHECKSUMS.getChecksumValues(checksums))
                    .getPartitionLengths();
        } catch (IOException | RuntimeException failure) {
            file.abort(failure);
            throw failure;
        }
    }

    private static void append(
            List<ShuffleBlock.Packed> blocks, ShuffleDependency<?, ?, ?> shuffle, OutputStream bytes) {
        long size =
                blocks.stream().mapToLong(block -> block.rows().writtenBytes()).sum();
        try (SerializationStream rows = shuffle.serializer()
                .newInstance()
                .serializeStream(new LZ4BlockOutputStream(
                        bytes, (int) Math.min(size + SMALLEST_BLOCK, LARGEST_BLOCK), new NoGain()))) {
            blocks.forEach(block -> rows.writeValue(block.records().get(0), Scala.tag(InternalRow.class)));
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
