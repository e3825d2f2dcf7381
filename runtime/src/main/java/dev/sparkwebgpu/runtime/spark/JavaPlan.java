package dev.sparkwebgpu.runtime.spark;

import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * A plan node written in Java. Supplies the methods that Scala generates for a case class. A subclass must have exactly
 * one public constructor, which Spark calls to copy the node.
 */
public abstract class JavaPlan extends SparkPlan {
    private static final long serialVersionUID = 1L;

    /**
     * The constructor's arguments, in order. Spark finds a node's expressions only here, either alone or in a Scala
     * {@code Seq}.
     */
    protected abstract List<Object> arguments();

    @Override
    public final int productArity() {
        return arguments().size();
    }

    @Override
    public final Object productElement(int index) {
        return arguments().get(index);
    }

    @Override
    public final boolean canEqual(Object other) {
        return getClass().isInstance(other);
    }

    /** Compares by arguments. Otherwise Spark would silently stop reusing exchanges and subqueries. */
    @Override
    public final boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof JavaPlan that
                        && canEqual(that)
                        && arguments().equals(that.arguments()));
    }

    @Override
    public final int hashCode() {
        return arguments().hashCode();
    }
}
