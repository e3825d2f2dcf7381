package dev.sparkwebgpu.kernels.op.sort;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Input;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Bitwise;
import dev.sparkwebgpu.kernels.expr.function.Hashing;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.kernels.op.select.SelectPlan;
import java.util.ArrayList;
import java.util.List;

/** Splits rows into a few parts by a hash of their keys, for data that must be taken a part at a time. */
public final class Parts {
    public static final int COUNT = 16;

    // Not Spark's seed, 42: the keys of a shuffled partition agree in part of that hash, so it would spread them badly.
    private static final int SEED = 0x51ED270B;

    private Parts() {}

    /**
     * Appends each row's part number as a column, and orders the rows by it. Each {@code round} splits the rows
     * differently.
     */
    public static SortProgram splitting(List<ColumnType> types, List<Expr> keys, int round) {
        List<Expr> hashed = new ArrayList<>(List.of(Constant.ofInt(SEED + round)));
        // Hash each key's presence too. A null leaves the hash unchanged, so (null, 1) and (1, null) would always share
        // a part.
        keys.forEach(key -> hashed.addAll(List.of(Terms.isPresent(key), key)));
        Expr hash = new Expr(Hashing.MURMUR3, Primitive.INT, ErrorMode.LEGACY, hashed);
        List<Term> columns = new ArrayList<>(Input.columns(types, 0, Position.ROW));
        columns.add(Expr.of(Bitwise.AND, Primitive.INT, hash, Constant.ofInt(COUNT - 1)));
        return SortProgram.byPart(new SelectPlan(types, List.of(), Output.allOf(columns)), COUNT);
    }
}
