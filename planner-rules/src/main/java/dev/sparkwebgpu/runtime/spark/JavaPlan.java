package dev.sparkwebgpu.runtime.spark;

import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** What Scala's compiler gives a plan node that is a case class. A subclass has exactly one public constructor. */
public abstract class JavaPlan extends SparkPlan {
    private static final long serialVersionUID = 1L;

    /** The constructor's arguments, in order. Spark sees expressions only here, alone or in a Scala {@code Seq}. */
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

    /** Without this, exchanges and subqueries are silently not reused. */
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
