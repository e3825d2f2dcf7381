package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.expr.AnyPosition;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Emitter;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Position;
import dev.sparkwebgpu.kernels.expr.Requirement;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Loops over the elements of one row's array. One invocation runs a whole loop, so the more work a turn may be, the
 * fewer turns it gets. The host evaluates a row with a longer array.
 */
final class ArrayLoops {
    // By a loop's level: 0 for plain work, 1 if a turn walks a text, and at least one more than any loop inside it.
    private static final List<Integer> MOST_TURNS = List.of(16_384, 128, 8, 0);
    // A loop's variable is numbered by its level, so it never hides that of a loop around it. Joins use lower numbers.
    private static final int FIRST_VARIABLE = 1 << 21;
    private static final Expr ANY_INDEX = Position.of(FIRST_VARIABLE - 1);
    private static final WgslFunction AT_MOST = WgslFunction.of("$0").doubtIf(Flag.TOO_LONG, "$0 > $1");
    static final Expr FALSE = Constant.of(Primitive.BOOLEAN, Datum.of(0));

    private ArrayLoops() {}

    /** Whether a test is true at an index below a size, or null if the size is. No index after the first such one counts. */
    static Expr any(Expr size, UnaryOperator<Expr> test) {
        int level = levelOf(test.apply(ANY_INDEX));
        Expr most = Constant.ofInt(MOST_TURNS.get(Math.min(level, MOST_TURNS.size() - 1)));
        Expr turns = Indexes.least(Expr.of(Conditional.COALESCE, Primitive.INT, size, Indexes.ZERO), most);
        int variable = FIRST_VARIABLE + level;
        return Indexes.ifPresent(
                List.of(Expr.of(AT_MOST, Primitive.INT, size, most)),
                Expr.test(new AnyPosition(variable), Indexes.ZERO, turns, test.apply(Position.of(variable))));
    }

    /** SQL's OR of a test at all indexes: it is null if the test is never true, and is null somewhere. */
    static Expr anyOrNull(Expr size, UnaryOperator<Expr> test) {
        return orNullIf(any(size, test), any(size, index -> Expr.test(Logic.IS_NULL, test.apply(index))));
    }

    /** Returns {@code found}, with null for false where {@code unknown} is true. */
    static Expr orNullIf(Expr found, Expr unknown) {
        return Expr.test(Logic.OR, found, Expr.test(Logic.AND, unknown, Constant.of(Primitive.BOOLEAN, null)));
    }

    private static int levelOf(Expr turn) {
        Set<Expr> parts = new HashSet<>();
        turn.addPartsTo(parts);
        return parts.stream()
                .mapToInt(part -> part.operation() instanceof AnyPosition loop
                        ? Math.max(loop.variable() - FIRST_VARIABLE, 0) + 1
                        : walksText(part) ? 1 : 0)
                .max()
                .orElse(0);
    }

    /** A comparison ends with the shorter text, so those of one array together are no longer than its row. */
    private static boolean walksText(Expr part) {
        Operation operation = part.operation();
        return !(operation instanceof Comparison || operation instanceof Logic || operation instanceof Conditional)
                && part.arguments().stream().anyMatch(operand -> operand.type().register() == Register.TEXT);
    }

    /**
     * A list whose size raises the errors and the doubts of every element. Spark computes them all, also those that
     * nothing reads, and the host answers only for a whole list.
     */
    static Term.ListTerm eager(ListOf type, Expr size, Function<Expr, Term> element) {
        UnaryOperator<Expr> flags = index -> withFlagsOf(element.apply(index), FALSE);
        Expr sample = flags.apply(ANY_INDEX);
        return new Term.ListTerm(
                type,
                sample.mayRaise() || Emitter.mayDoubt(sample)
                        ? Requirement.on(size, Expr.test(Logic.NOT, any(size, flags)))
                        : size,
                element);
    }

    /** Returns {@code value}, with the errors and the doubts of computing a term. */
    static Expr withFlagsOf(Term term, Expr value) {
        return new Expr(
                Conditional.AFTER,
                value.type(),
                ErrorMode.LEGACY,
                Stream.concat(Stream.of(value), witnessesIn(term)).toList());
    }

    private static Stream<Expr> witnessesIn(Term term) {
        int fields = term instanceof Term.StructTerm struct ? struct.fields().size() : 0;
        return Stream.concat(
                Stream.of(term.witness()),
                IntStream.range(0, fields).boxed().flatMap(field -> witnessesIn(Terms.field(term, field))));
    }
}
