package dev.sparkwebgpu.kernels.expr;

import dev.sparkwebgpu.kernels.column.ScalarType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The literal at an index of a table, or null past its ends. */
public record Lookup(List<Constant> table) implements StrictOperation {
    /**
     * A lookup of int codes for these literals: equal literals get equal codes, and null stays null. A code is an index
     * of its literal.
     */
    public Lookup codes() {
        Map<Constant, Datum> firsts = new HashMap<>();
        List<Constant> codes = new ArrayList<>();
        for (Constant entry : table) {
            codes.add(
                    entry.datum() == null
                            ? entry
                            : new Constant(firsts.computeIfAbsent(entry, key -> Datum.of(codes.size()))));
        }
        return new Lookup(codes);
    }

    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        String index = emitter.let("u32($0)", operands.get(0));
        String inside = emitter.let("$0 < $1", index, emitter.newParameter(table.size()));
        String entry = emitter.let(
                "$0 + select(0u, $1, $2) * $3u",
                emitter.newParameter(emitter.constants().addTable(type, table)),
                index,
                inside,
                ConstantPool.tableStride(type));
        return Outcome.of(emitter.let(Words.load(type.register(), "constants", entry, 1)))
                .invalidIf(emitter.let("!$0 || constants[$1] == 0u", inside, entry));
    }
}
