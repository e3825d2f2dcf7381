package dev.sparkwebgpu.functions.table;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** An analyzed call of a table function. Equal calls must return the same rows for the same input. */
public interface TableCall extends Serializable {
    SparkPlan plan(Seq<Attribute> inputs, Seq<Attribute> output, SparkPlan child);
}
