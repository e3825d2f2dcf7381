package dev.sparkwebgpu.functions.table;

import dev.sparkwebgpu.functions.Argument;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A function of a table and two constant strings. */
public interface TableFunction {
    Argument table();

    Argument first();

    Argument second();

    /** The text that DESCRIBE FUNCTION shows. */
    String usage();

    /** Checks a call on a resolved table, and returns the call's plan. */
    LogicalPlan analyze(LogicalPlan table, String first, String second);

    default String name() {
        return table().function();
    }
}
