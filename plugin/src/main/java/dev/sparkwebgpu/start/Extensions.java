package dev.sparkwebgpu.start;

import dev.sparkwebgpu.functions.kernel.KernelTableFunction;
import dev.sparkwebgpu.functions.matrix.TransposeMatrix;
import dev.sparkwebgpu.functions.table.TableFunctions;
import dev.sparkwebgpu.functions.tensor.TensorFunctions;
import dev.sparkwebgpu.planner.place.FuseStages;
import dev.sparkwebgpu.planner.place.JoinFilters;
import dev.sparkwebgpu.planner.place.StageRules;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.BoxedUnit;

/** All that the plugin adds to a session. */
public final class Extensions implements SparkSessionExtensionsProvider {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        extensions.injectColumnar(StageRules::new);
        // Under adaptive execution the columnar rules run too late for EXPLAIN to show their result, so also fuse
        // stages here.
        extensions.injectQueryStagePrepRule(FuseStages::early);

        extensions.injectPreCBORule(JoinFilters::new);
        TensorFunctions.inject(extensions);
        TableFunctions.inject(extensions, new TransposeMatrix(), new KernelTableFunction());
        return BoxedUnit.UNIT;
    }
}
