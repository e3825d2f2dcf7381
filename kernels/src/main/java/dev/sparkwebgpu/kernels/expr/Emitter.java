package dev.sparkwebgpu.kernels.expr;

import dev.sparkwebgpu.kernels.column.Register;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Builds the body of one kernel function as a flat list of {@code let}s, since deep WGSL overflows the compiler's
 * stack. No literal enters the source: each becomes a parameter word or goes to the constants buffer.
 */
public final class Emitter {
    public static final String TRUE = "true";
    public static final String FALSE = "false";
    public static final String NO_FLAGS = "0u";
    public static final String NO_TEXT = "Piece()";

    private static final int LONGEST_CHAIN = 16;

    private final ConstantPool constants;
    private final StringBuilder body = new StringBuilder();
    private final Map<String, String> names = new HashMap<>();
    private final Map<Expr, Value> values = new HashMap<>();
    private final Set<String> functions = new LinkedHashSet<>();
    private final List<Integer> words = new ArrayList<>();
    private final TextType text = new TextType();
    // The flags that are known to hold no doubt.
    private final Set<String> undoubted = new HashSet<>(List.of(NO_FLAGS, Flag.ERROR.wgsl()));
    // For each text that the current operation has read, the condition that it is too long.
    private List<String> overlong = new ArrayList<>();
    private int openBlocks;
    private @Nullable String stepsLeft;
    private long heapBytes;

    /** The first {@code reservedWords} parameters are left for the caller to fill at each dispatch. */
    public Emitter(ConstantPool constants, int reservedWords) {
        this.constants = constants;
        words.addAll(Collections.nCopies(reservedWords, 0));
    }

    /** Whether an expression's kernel may doubt a row, as opposed to finding an error in it. */
    public static boolean mayDoubt(Expr expr) {
        Emitter trial = new Emitter(new ConstantPool(0), 0);
        return !trial.undoubted.contains(trial.value(expr).flags());
    }

    public Value value(Expr expr) {
        Value value = values.get(expr);
        if (value == null) {
            value = emit(expr);
            int made = expr.operation().heapBytes(expr.arguments());
            if (made > 0) {
                heapBytes += made;
                constants.noteHeap();
            }
            // Sharing a literal would make the source depend on which literals happen to be equal.
            if (!(expr.operation() instanceof Constant)) {
                values.put(expr, value);
            }
        }
        return value;
    }

    private Value emit(Expr expr) {
        List<String> outer = overlong;
        overlong = new ArrayList<>();
        Value value = expr.operation().emit(this, expr);
        String tooLong = onlyIf(any(overlong), Flag.TOO_LONG.wgsl());
        overlong = outer;
        return value.with(value.valid(), union(List.of(value.flags(), tooLong)));
    }

    public List<Value> values(List<Expr> exprs) {
        List<Value> result = new ArrayList<>();
        exprs.forEach(expr -> result.add(value(expr)));
        return result;
    }

    /** Computes a template and returns its name. {@code $0} to {@code $9} stand for the arguments. */
    public String let(String template, Object... arguments) {
        String code = fill(template, arguments);
        String name = names.get(code);
        if (name == null) {
            name = "v" + names.size();
            names.put(code, name);
            statement("let $0 = $1;", name, code);
        }
        return name;
    }

    public void statement(String template, Object... arguments) {
        String line = fill(template, arguments);
        body.append("    ").append(line).append('\n');
    }

    /** Declares a variable, and returns its name. It may be assigned only by the block that follows. */
    public String variable(String initial) {
        String name = "v" + names.size();
        names.put("var " + name, name);
        statement("var $0 = $1;", name, initial);
        return name;
    }

    /** Emits a loop, or any other statement with a body. */
    public void block(String header, Runnable contents) {
        Set<String> outerNames = Set.copyOf(names.keySet());
        Map<Expr, Value> outerValues = new HashMap<>(values);
        statement(header + " {");
        openBlocks++;
        contents.run();
        openBlocks--;
        statement("}");
        // What the body declared has gone out of scope.
        names.keySet().retainAll(outerNames);
        values.clear();
        values.putAll(outerValues);
    }

    /**
     * Emits the block of an array loop. It gives the loop's variables their values by {@link #bind}.
     *
     * @param contents gets the name of the variable that counts the steps left. A loop shares that with those inside it
     */
    public void loop(int level, int mostSteps, String condition, Consumer<String> contents) {
        String outer = stepsLeft;
        String steps = outer == null ? variable(mostSteps + "i") : outer;
        stepsLeft = steps;
        block("while (" + condition + ")", () -> {
            values.keySet().removeIf(expr -> (expr.loopsRead() & (1 << level)) != 0);
            contents.accept(steps);
        });
        stepsLeft = outer;
    }

    public void bind(Expr variable, Value value) {
        values.put(variable, value);
    }

    /** Adds a function to the kernel, once. */
    public void define(String template, Object... arguments) {
        functions.add(fill(template, arguments));
    }

    private String fill(String template, Object... arguments) {
        StringBuilder filled = new StringBuilder();
        int from = 0;
        for (int at = template.indexOf('$'); at >= 0; at = template.indexOf('$', from)) {
            Object argument = arguments[template.charAt(at + 1) - '0'];
            filled.append(template, from, at).append(argument instanceof Value value ? whole(value) : argument);
            from = at + 2;
        }
        return filled.append(template, from, template.length()).toString();
    }

    private String whole(Value value) {
        if (value.register() != Register.TEXT) {
            return value.code();
        }
        String isTooLong = let(text.isTooLong(value.parts()));
        if (openBlocks == 0) {
            overlong.add(isTooLong);
        } else {
            // A loop's names are out of scope when its value is made, so the whole batch is flagged.
            statement("raised |= $0;", onlyIf(isTooLong, Flag.TOO_LONG.wgsl()));
        }
        String whole = let(text(value.parts()));
        if (stepsLeft != null) {
            statement("$0 = max($0 - i32($1.size), 0);", stepsLeft, whole);
        }
        return whole;
    }

    /** The pieces that are left of a text value within a range of its bytes, which is a {@code vec2<u32>}. */
    public List<String> clipped(Value whole, String range) {
        List<String> pieces = new ArrayList<>();
        String start = "0u";
        for (String piece : whole.parts()) {
            pieces.add(let("piece_clipped($0, $1, $2)", piece, start, range));
            start = let("$0 + $1.y", start, piece);
        }
        return pieces;
    }

    /** The code of a {@code Text} made of these pieces. It is empty if they are too long. */
    String text(List<String> pieces) {
        return text.construct(pieces);
    }

    public String parameter(int index) {
        return "parameters.words[" + index / 4 + "]." + "xyzw".charAt(index % 4);
    }

    String newParameter(int word) {
        words.add(word);
        return parameter(words.size() - 1);
    }

    ConstantPool constants() {
        return constants;
    }

    public String all(List<String> conditions) {
        return conditions.contains(FALSE) ? FALSE : join(conditions, " && ", TRUE);
    }

    public String both(String first, String second) {
        return all(List.of(first, second));
    }

    public String any(List<String> conditions) {
        return conditions.contains(TRUE) ? TRUE : join(conditions, " || ", FALSE);
    }

    public String not(String condition) {
        return condition.equals(TRUE) ? FALSE : condition.equals(FALSE) ? TRUE : let("!$0", condition);
    }

    /** The condition that a boolean is neither false nor null. */
    public String isTrue(Value value) {
        return both(value.valid(), value.code());
    }

    public String union(List<String> flags) {
        return noting(join(flags, " | ", NO_FLAGS), flags);
    }

    public String onlyIf(String condition, String flags) {
        return pick(condition, flags, NO_FLAGS);
    }

    public String pick(String condition, String ifTrue, String ifFalse) {
        if (condition.equals(TRUE) || ifTrue.equals(ifFalse)) {
            return ifTrue;
        }
        return condition.equals(FALSE)
                ? ifFalse
                : noting(let("select($0, $1, $2)", ifFalse, ifTrue, condition), List.of(ifTrue, ifFalse));
    }

    /** Returns a name, and notes that it holds no doubt if none of its sources does. */
    private String noting(String name, List<String> sources) {
        if (undoubted.containsAll(sources)) {
            undoubted.add(name);
        }
        return name;
    }

    public Value pick(String condition, Value ifTrue, Value ifFalse) {
        List<String> parts = new ArrayList<>();
        for (int index = 0;
                index < Math.max(ifTrue.parts().size(), ifFalse.parts().size());
                index++) {
            parts.add(pick(condition, partOrEmpty(ifTrue, index), partOrEmpty(ifFalse, index)));
        }
        return new Value(
                ifTrue.type(),
                parts,
                pick(condition, ifTrue.valid(), ifFalse.valid()),
                pick(condition, ifTrue.flags(), ifFalse.flags()));
    }

    private static String partOrEmpty(Value value, int index) {
        return index < value.parts().size() ? value.parts().get(index) : NO_TEXT;
    }

    private String join(List<String> operands, String operator, String neutral) {
        List<String> left = operands.stream()
                .filter(operand -> !operand.equals(neutral))
                .distinct()
                .toList();
        if (left.size() > LONGEST_CHAIN) {
            String head = join(left.subList(0, left.size() / 2), operator, neutral);
            return let(head + operator + join(left.subList(left.size() / 2, left.size()), operator, neutral));
        }
        return left.isEmpty() ? neutral : left.size() == 1 ? left.get(0) : let(String.join(operator, left));
    }

    public String body() {
        return body.toString();
    }

    /** What the body needs declared beside the library. */
    public String declarations() {
        return "const HAS_HEAP = " + (heapBytes > 0) + ";\n" + String.join("\n", functions) + text.declarations();
    }

    /** About how many bytes of new text one invocation writes to the heap. */
    public long heapBytes() {
        return heapBytes;
    }

    public List<Integer> parameterWords() {
        return List.copyOf(words);
    }
}
