package dev.sparkwebgpu.runtime.parquet;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.NarrowDependency;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.internal.SQLConf;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/** The files that each task of a scan reads: those of one or more of Spark's partitions, in their order. */
final class ScanTasks extends RDD<FilePartition> {
    private static final long serialVersionUID = 1L;
    // Reading overlaps with the device only between the batches of one task, and Spark's 128 MiB are often a single
    // batch.
    private static final long MOST_BYTES = 512L << 20;

    private final Runs runs;

    // Only the driver asks for the partitions.
    private final transient PartitionedFile[][] splits;

    private ScanTasks(Runs runs, PartitionedFile[][] splits) {
        super(runs.rdd().sparkContext(), Scala.seq(List.of(runs)), Scala.tag(FilePartition.class));
        this.runs = runs;
        this.splits = splits;
    }

    /** {@code mayMerge} says that nothing can tell how the scan's rows are partitioned. */
    static ScanTasks of(ParquetTable.Files scan, SQLConf conf, boolean mayMerge) {
        RDD<InternalRow> sparks = scan.rdd();
        PartitionedFile[][] splits =
                Arrays.stream(sparks.partitions()).map(scan.splits()).toArray(PartitionedFile[][]::new);
        boolean isChosen = Stream.of(
                        SQLConf.FILES_MAX_PARTITION_BYTES(),
                        SQLConf.FILES_MIN_PARTITION_NUM(),
                        SQLConf.FILES_MAX_PARTITION_NUM(),
                        SQLConf.LEAF_NODE_DEFAULT_PARALLELISM())
                .anyMatch(setting -> conf.contains(setting.key()));
        return new ScanTasks(
                new Runs(
                        sparks,
                        mayMerge && !isChosen && !scan.isBucketed()
                                ? merged(splits, sparks.sparkContext().defaultParallelism(), conf)
                                : IntStream.rangeClosed(0, splits.length).toArray()),
                splits);
    }

    /** Returns where each task starts among Spark's partitions. Tasks are of even size, and keep all cores busy in each wave. */
    private static int[] merged(PartitionedFile[][] splits, int slots, SQLConf conf) {
        long[] sizes = Arrays.stream(splits)
                .mapToLong(partition -> Arrays.stream(partition)
                        .mapToLong(file -> file.length() + conf.filesOpenCostInBytes())
                        .sum())
                .toArray();
        long total = Arrays.stream(sizes).sum();

        if (total <= slots * conf.filesMaxPartitionBytes()) {
            return IntStream.rangeClosed(0, sizes.length).toArray();
        }
        double share = (double) total / (slots * Sizes.ceilDiv(total, slots * MOST_BYTES));
        IntStream.Builder starts = IntStream.builder();
        long before = 0;
        long task = -1;
        for (int partition = 0; partition < sizes.length; partition++) {
            long taskOfMiddle = (long) ((before + sizes[partition] / 2) / share);
            if (taskOfMiddle > task) {
                starts.add(partition);
                task = taskOfMiddle;
            }
            before += sizes[partition];
        }
        return starts.add(sizes.length).build().toArray();
    }

    @Override
    public Partition[] getPartitions() {

        return IntStream.range(0, runs.starts.length - 1)
                .mapToObj(task -> new FilePartition(
                        task,
                        runs.of(task)
                                .mapToObj(partition -> splits[partition])
                                .flatMap(Arrays::stream)
                                .toArray(PartitionedFile[]::new)))
                .toArray(Partition[]::new);
    }

    @Override
    public Seq<String> getPreferredLocations(Partition task) {
        return Scala.seq(List.of(((FilePartition) task).preferredLocations()));
    }

    @Override
    public Iterator<FilePartition> compute(Partition task, TaskContext context) {
        return Scala.<FilePartition>seq(List.of((FilePartition) task)).iterator();
    }

    private static final class Runs extends NarrowDependency<InternalRow> {
        private static final long serialVersionUID = 1L;

        // The first of Spark's partitions for each task, and then their number.
        private final int[] starts;

        Runs(RDD<InternalRow> sparks, int[] starts) {
            super(sparks);
            this.starts = starts;
        }

        IntStream of(int task) {
            return IntStream.range(starts[task], starts[task + 1]);
        }

        @Override
        public Seq<Object> getParents(int task) {
            return Scala.seq(of(task).boxed().toList());
        }
    }
}
