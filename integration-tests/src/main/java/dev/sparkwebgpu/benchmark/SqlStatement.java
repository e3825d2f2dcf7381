package dev.sparkwebgpu.benchmark;

import java.util.List;
import java.util.concurrent.Callable;
import org.apache.spark.sql.AnalysisException;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a {@link SqlFile}.
 *
 * @param place its file and first line, for messages
 * @param name null for a statement that sets up the steps after it
 * @param isQuery whether it gives rows, rather than being a command such as INSERT
 * @param uncheckedColumns the columns of its result that may differ from run to run
 */
record SqlStatement(String place, @Nullable String name, String text, boolean isQuery, List<String> uncheckedColumns) {
    SqlStatement named(String newName) {
        return new SqlStatement(place, newName, text, isQuery, uncheckedColumns);
    }

    /** Does some work on this statement. If Spark rejects the statement, the user learns where it is. */
    <T> T locatingMistakes(Callable<T> work) {
        try {
            return work.call();
        } catch (AnalysisException mistake) {
            throw new UsageException(place + ": " + mistake.getSimpleMessage());
        } catch (Exception failure) {
            throw new IllegalStateException(place + ": the statement failed", failure);
        }
    }
}
