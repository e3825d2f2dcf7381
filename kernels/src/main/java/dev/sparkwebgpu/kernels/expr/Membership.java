package dev.sparkwebgpu.kernels.expr;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import java.util.List;
import java.util.Locale;

/**
 * Whether a value is among some literals, by binary search. The kernel's source does not depend on how many they are.
 *
 * @param sorted literals of the operand's type, none null, ascending as {@link Comparison} orders them
 */
public record Membership(List<Constant> sorted) implements StrictOperation {
    @Override
    public Outcome apply(Emitter emitter, ScalarType type, List<Value> operands) {
        Value operand = operands.get(0);
        Register register = operand.register();
        boolean isText = register == Register.TEXT;
        String entry = Words.load(register, "constants", "at", 1);
        int stride = ConstantPool.tableStride(operand.type());
        String name = "is_among_" + register.name().toLowerCase(Locale.ROOT);
        emitter.define(
                """
                fn $0(value: $1, table: u32, count: u32) -> bool {
                    var low = 0u;
                    var high = count;
                    while (low < high) {
                        let middle = (low + high) >> 1u;
                        let at = table + middle * $2u;
                        let entry = $3;
                        if ($4) { return true; }
                        if ($5) { high = middle; } else { low = middle + 1u; }
                    }
                    return false;
                }
                """,
                name,
                isText ? "Text" : register.wgsl(),
                stride,
                isText ? emitter.text(List.of(entry)) : entry,
                Comparison.EQUAL.template(register).replace("$0", "value").replace("$1", "entry"),
                Comparison.LESS.template(register).replace("$0", "value").replace("$1", "entry"));
        Outcome found = Outcome.of(emitter.let(
                "$0($1, $2, $3)",
                name,
                operand,
                emitter.newParameter(emitter.constants().addTable(operand.type(), sorted)),
                emitter.newParameter(sorted.size())));
        // A literal that is too long would be read as empty, and so would spoil the search.
        boolean hasOverlong = isText
                && sorted.stream()
                        .anyMatch(literal ->
                                requireNonNull(literal.datum()).bytes().remaining() > Flag.LONGEST_TEXT_BYTES);
        return hasOverlong ? found.doubtIf(Flag.TOO_LONG, Emitter.TRUE) : found;
    }
}
