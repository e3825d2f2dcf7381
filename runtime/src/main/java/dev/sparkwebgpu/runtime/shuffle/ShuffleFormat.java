package dev.sparkwebgpu.runtime.shuffle;

import dev.sparkwebgpu.runtime.task.Scan;
import dev.sparkwebgpu.runtime.task.ScanFormat;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;

/** The plugin's own shuffles, whose blocks go to the device still packed. */
public final class ShuffleFormat implements ScanFormat {
    @Override
    public boolean reads(SparkPlan child) {
        if (child instanceof AQEShuffleReadExec read) {
            return reads(read.child());
        }
        if (child instanceof ReusedExchangeExec reused) {
            return reads(reused.child());
        }
        return child instanceof ShuffleQueryStageExec stage ? reads(stage.plan()) : child instanceof BatchExchange;
    }

    @Override
    public boolean decodesOnDevice() {
        return false;
    }

    @Override
    public Scan<?> prepare(SparkPlan child, boolean mayMergePartitions) {
        ShuffledBatches shuffled = (ShuffledBatches) Scan.outputOf(child);
        ShuffleBlockReader reader = shuffled.reader();
        return new Scan<>(shuffled.blocks(), (blocks, task) -> reader.open(blocks));
    }
}
