package dev.sparkwebgpu.kernels.op.join;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * How to index a join's table, as plain data.
 *
 * @param columns those of the table that the keys are made of
 * @param keys over a batch of just those columns
 * @param listsMatches false if it is enough to know whether a key is there
 */
public record IndexPlan(List<Integer> columns, List<ColumnType> types, List<Expr> keys, boolean listsMatches)
        implements Serializable {
    SelectPlan keysAndHash() {
        return new SelectPlan(
                types,
                List.of(),
                Output.allOf(Stream.concat(keys.stream(), Stream.of(Probe.hash(keys)))
                        .toList()));
    }
}
