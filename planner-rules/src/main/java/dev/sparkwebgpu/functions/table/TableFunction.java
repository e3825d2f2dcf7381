package dev.sparkwebgpu.functions.table;

import dev.sparkwebgpu.functions.Argument;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A function of a table and two constant strings. */
public interface TableFunction {
    Argument table();

    Argument first();

    Argument second();

    /** What DESCRIBE FUNCTION says. */
    String usage();

    /** Checks a call on a table that is resolved, and returns its plan. */
    LogicalPlan analyze(LogicalPlan table, String first, String second);

    default String name() {
        return table().function();
    }
}
