package dev.sparkwebgpu.runtime.parquet;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;

/** Spark's V2 scan of Parquet files. */
final class BatchScanTable implements ParquetTable {
    private static final String SCAN = "org.apache.spark.sql.execution.datasources.v2.parquet.ParquetScan";

    private record Reader(PartitionReaderFactory readers, boolean columnar) implements OwnReader {
        @Override
        public scala.collection.Iterator<?> open(int partition, PartitionedFile split) {
            return new BatchScanRows(readers, new FilePartition(partition, new PartitionedFile[] {split}), columnar);
        }
    }

    @Override
    public boolean matches(SparkPlan plan) {
        if (!(plan instanceof BatchScanExec exec
                && exec.scan() != null
                && exec.scan().getClass().getName().equals(SCAN))) {
            return false;
        }
        var scan = (org.apache.spark.sql.execution.datasources.v2.parquet.ParquetScan) exec.scan();
        return scan.pushedAggregate().isEmpty()
                && exec.outputPartitioning() instanceof UnknownPartitioning
                && ParquetScan.decodes(
                        scan.readDataSchema(),
                        scan.readPartitionSchema(),
                        Scala.map(scan.options().asCaseSensitiveMap()),
                        exec.conf());
    }

    @Override
    public Files filesOf(SparkPlan plan) {
        BatchScanExec exec = (BatchScanExec) plan;
        var scan = (org.apache.spark.sql.execution.datasources.v2.parquet.ParquetScan) exec.scan();
        return new Files(
                exec.inputRDD(),
                partition -> BatchScanRows.inputsOf(partition).stream()
                        .flatMap(input -> Stream.of(((FilePartition) input).files()))
                        .toArray(PartitionedFile[]::new),
                new Reader(exec.readerFactory(), exec.supportsColumnar()),
                scan.readDataSchema(),
                scan.readPartitionSchema(),
                List.of(scan.pushedFilters()),
                Scala.map(scan.options().asCaseSensitiveMap()),
                false);
    }
}
