package dev.sparkwebgpu.runtime.shuffle;

import java.io.Serializable;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SQLConf$;

/**
 * Spark's settings for the checksums of a map task's rows, which came with 4.1. By these checksums Spark notices that a
 * retried task has written other rows than the first attempt did.
 *
 * @param retriesOnMismatch whether Spark then runs all readers of the shuffle again, or else fails the job
 * @param rollsBackQuery whether it does so for all stages of the query
 */
public record RowChecksums(boolean kept, boolean retriesOnMismatch, boolean rollsBackQuery) implements Serializable {
    public static RowChecksums of(SQLConf conf) {
        boolean retries = isOn(conf, "enableFullRetryOnMismatch");
        return new RowChecksums(
                retries || isOn(conf, "enabled"), retries, isOn(conf, "enableQueryLevelRollbackOnMismatch"));
    }

    private static boolean isOn(SQLConf conf, String name) {
        String key = "spark.sql.shuffle.orderIndependentChecksum." + name;
        return SQLConf$.MODULE$.containsConfigKey(key)
                && Boolean.parseBoolean(conf.getConfString(key).strip());
    }
}
