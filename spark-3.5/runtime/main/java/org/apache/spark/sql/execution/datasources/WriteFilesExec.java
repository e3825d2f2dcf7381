package org.apache.spark.sql.execution.datasources;

import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.BucketSpec;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/** Stands for Spark's class of this name while compiling, and is left out of the jar. Java can extend that one only through these signatures. */
@SuppressWarnings("UnusedVariable")
public class WriteFilesExec extends SparkPlan {
    private static final long serialVersionUID = 1L;

    public WriteFilesExec(
            SparkPlan child,
            FileFormat format,
            Seq<Attribute> partitionColumns,
            Option<BucketSpec> buckets,
            Map<String, String> options,
            Map<String, String> staticPartitions) {}

    public native SparkPlan child();

    public native FileFormat fileFormat();

    public native Seq<Attribute> partitionColumns();

    public native Option<BucketSpec> bucketSpec();

    public native Map<String, String> options();

    public native Map<String, String> staticPartitions();

    public native WriteFilesExec withNewChildInternal(SparkPlan child);

    @Override
    public native Seq<SparkPlan> children();

    @Override
    public native SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children);

    @Override
    public native Seq<Attribute> output();

    @Override
    public native RDD<InternalRow> doExecute();

    @Override
    public native int productArity();

    @Override
    public native Object productElement(int index);

    @Override
    public native boolean canEqual(Object other);
}
