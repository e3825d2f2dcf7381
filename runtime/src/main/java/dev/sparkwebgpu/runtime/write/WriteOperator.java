package dev.sparkwebgpu.runtime.write;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.op.encode.PageEncoder;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.env.Settings;
import dev.sparkwebgpu.runtime.replay.LazilyDeserialized;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.Operator;
import dev.sparkwebgpu.runtime.task.Output;
import dev.sparkwebgpu.runtime.task.StageTask;
import java.io.IOException;
import java.time.Instant;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.spark.TaskContext;
import org.apache.spark.internal.io.FileCommitProtocol;
import org.apache.spark.internal.io.SparkHadoopWriterUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.datasources.BasicWriteJobStatsTracker;
import org.apache.spark.sql.execution.datasources.FileFormatWriter$;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.WriteFilesSpec;
import org.apache.spark.sql.execution.datasources.WriteJobDescription;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Runs a stage that writes Parquet files. Spark's own task for a write still names the files, chooses each row's file,
 * counts and commits. Only the writer of a single file is replaced.
 */
public final class WriteOperator implements Operator {
    // Spark's writer encodes about this many values in the time that a trip to the device takes.
    private static final long LEAST_VALUES = 100_000;

    private static final long LEAST_BATCH_BYTES = 4096;

    /** A stage that writes. It can run once Spark's command has described the job. */
    public record Planned() implements Operator.Factory {
        public Operator.Factory into(WriteFilesSpec write) {
            return new Factory(
                    SentJob.of(write.description()),
                    write.committer(),
                    SparkHadoopWriterUtils.createJobTrackerID(Date.from(Instant.now())));
        }

        @Override
        public Operator open(StageTask task) {
            throw new IllegalStateException("A stage that writes was run without its command");
        }
    }

    private record Factory(LazilyDeserialized<WriteJobDescription> job, FileCommitProtocol committer, String trackerId)
            implements Operator.Factory {
        @Override
        public Operator open(StageTask task) {
            return new WriteOperator(this, task);
        }
    }

    private final Factory stage;
    private final StageTask task;
    private final WriteJobDescription job;
    private boolean isDone;

    private WriteOperator(Factory stage, StageTask task) {
        this.stage = stage;
        this.task = task;
        job = stage.job().get();
    }

    @Override
    public @Nullable Output next() {
        if (isDone) {
            return null;
        }
        isDone = true;
        // Another library's tracker may look at the rows.
        boolean onlyCounts =
                job.statsTrackers().forall(tracker -> tracker.getClass() == BasicWriteJobStatsTracker.class);
        if (task.open(List.of(PageEncoder.OF_NO_COLUMNS)).isEmpty() || !onlyCounts) {
            return execute(job, task.rowsForSpark());
        }
        // Spark's lists agree only in a column's id, and not in its other properties.
        List<ExprId> all =
                Scala.list(job.allColumns()).stream().map(Attribute::exprId).toList();
        List<Attribute> bucketed = Scala.list(job.dataColumns()).stream()
                .filter(column -> job.bucketSpec()
                        .exists(buckets ->
                                buckets.bucketIdExpression().references().contains(column)))
                .toList();
        List<Attribute> keys = Stream.concat(Scala.list(job.partitionColumns()).stream(), bucketed.stream())
                .toList();
        BatchSize size = batchSize();
        try (WrittenRows rows = new WrittenRows(
                task.input(),
                size,
                task.work().inputTypes(),
                keys.stream().map(key -> all.indexOf(key.exprId())).toList(),
                Scala.list(job.dataColumns()).stream()
                        .map(column -> all.indexOf(column.exprId()))
                        .toList(),
                keys.isEmpty() && job.maxRecordsPerFile() <= 0)) {
            return execute(
                    new WriteJobDescription(
                            job.uuid(),
                            job.serializableHadoopConf(),
                            writersOf(rows, size),
                            Scala.seq(keys),
                            Scala.seq(bucketed),
                            job.partitionColumns(),
                            job.bucketSpec(),
                            job.path(),
                            job.customPartitionLocations(),
                            job.maxRecordsPerFile(),
                            job.timeZoneId(),
                            job.statsTrackers()),
                    rows);
        }
    }

    /** A row group ends only between batches, so a batch is at most half of one. */
    private BatchSize batchSize() {
        GpuDevice device = task.device().orElseThrow();
        long rowGroup = ParquetOutputFormat.getLongBlockSize(
                job.serializableHadoopConf().value());
        return new BatchSize(
                Math.min(
                        task.work().settings().batchRows(),
                        PageEncoder.mostRows(
                                device, SparkTypes.inputCarriers(task.work().inputTypes()))),
                Math.max(
                        Math.min(HostMemory.batchBytes(), Math.min(PageEncoder.mostBytes(device), rowGroup / 2)),
                        LEAST_BATCH_BYTES));
    }

    private OutputWriterFactory writersOf(WrittenRows rows, BatchSize size) {
        StructType columns = DataTypeUtils.fromAttributes(job.dataColumns());
        List<ColumnType> carriers = SparkTypes.inputCarriers(Chains.typesOf(job.dataColumns()));
        BatchOutputWriter.Sizes sizes = new BatchOutputWriter.Sizes(
                size.bytes(), task.work().settings().placement() == Settings.Placement.ALWAYS ? 0 : LEAST_VALUES);
        return new OutputWriterFactory() {
            @Override
            public String getFileExtension(TaskAttemptContext attempt) {
                return job.outputWriterFactory().getFileExtension(attempt);
            }

            @Override
            public OutputWriter newInstance(String path, StructType ofKeys, TaskAttemptContext attempt) {
                try {
                    return new BatchOutputWriter(
                            path, new ParquetFile(path, columns, attempt, task), rows, carriers, sizes);
                } catch (IOException failure) {
                    // Spark tells a file that exists already by the class of the exception.
                    return ExceptionUtils.rethrow(failure);
                }
            }
        };
    }

    private Output execute(WriteJobDescription described, Iterator<InternalRow> rows) {
        TaskContext context = TaskContext.get();
        return new Output.Written(FileFormatWriter$.MODULE$.executeTask(
                described,
                stage.trackerId(),
                context.stageId(),
                context.partitionId(),
                (int) context.taskAttemptId() & Integer.MAX_VALUE,
                stage.committer(),
                Scala.asScala(rows),
                Option.empty()));
    }
}
