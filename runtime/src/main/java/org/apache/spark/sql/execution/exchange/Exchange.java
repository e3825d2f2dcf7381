package org.apache.spark.sql.execution.exchange;

import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Stands for Spark's class of this name while compiling, and is left out of the jar. Java can extend that one only
 * through these signatures, since Scala has erased some of its own.
 */
public abstract class Exchange extends SparkPlan {
    private static final long serialVersionUID = 1L;

    public abstract TreeNode<?> child();

    public abstract TreeNode<?> withNewChildInternal(TreeNode<?> child);

    @Override
    public native Seq<SparkPlan> children();

    @Override
    public native SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children);

    @Override
    public native Seq<Attribute> output();
}
