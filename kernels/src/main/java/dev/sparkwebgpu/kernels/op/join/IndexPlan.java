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
 * @param columns the table's columns that the keys read
 * @param keys expressions over a batch of just those columns
 * @param listsMatches false if the join only needs to know whether a key is present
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
