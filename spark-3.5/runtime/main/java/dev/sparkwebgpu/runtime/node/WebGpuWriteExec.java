package dev.sparkwebgpu.runtime.node;

import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.catalog.BucketSpec;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.datasources.WriteFilesSpec;
import scala.Option;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/** The node by which Spark's command runs a stage that writes. In Spark 3.5, the command accepts only a subclass of its own node. */
public final class WebGpuWriteExec extends WriteFilesExec {
    private static final long serialVersionUID = 1L;

    public WebGpuWriteExec(
            SparkPlan child,
            FileFormat format,
            Seq<Attribute> partitionColumns,
            Option<BucketSpec> buckets,
            Map<String, String> options,
            Map<String, String> staticPartitions) {
        super(child, format, partitionColumns, buckets, options, staticPartitions);
    }

    public static WebGpuWriteExec of(WriteFilesExec replaced, SparkPlan stage) {
        return new WebGpuWriteExec(
                stage,
                replaced.fileFormat(),
                replaced.partitionColumns(),
                replaced.bucketSpec(),
                replaced.options(),
                replaced.staticPartitions());
    }

    @Override
    public RDD<WriterCommitMessage> doExecuteWrite(WriteFilesSpec write) {
        return ((WebGpuStageExec) child()).write(write);
    }

    @Override
    public WriteFilesExec withNewChildInternal(SparkPlan newChild) {
        return of(this, newChild);
    }
}
