package dev.sparkwebgpu.kernels.expr;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.column.StructOf;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds terms of any type. */
public final class Terms {
    private Terms() {}

    public static Term nullOf(ColumnType type) {
        if (type instanceof ListOf list) {
            return new Term.ListTerm(list, Constant.of(Primitive.INT, null), index -> nullOf(list.element()));
        }
        if (type instanceof StructOf struct) {
            return new Term.StructTerm(
                    struct,
                    Constant.of(Primitive.BOOLEAN, null),
                    struct.children().stream().map(Terms::nullOf).toList());
        }
        return Constant.of((ScalarType) type, null);
    }

    public static Term.ListTerm list(ListOf type, List<Term> elements) {
        return new Term.ListTerm(
                type,
                after(elements, Constant.ofInt(elements.size())),
                index -> elements.isEmpty() ? nullOf(type.element()) : choose(index, elements));
    }

    public static Term.StructTerm struct(List<Term> fields) {
        return new Term.StructTerm(
                new StructOf(fields.stream().map(Term::type).toList()), after(fields, Constant.TRUE), fields);
    }

    /** A field of a struct, which is null when the struct is. */
    public static Term field(Term struct, int index) {
        return onlyIf(isPresent(struct), ((Term.StructTerm) struct).fields().get(index));
    }

    /** Returns {@code value}, with the errors of computing {@code others} even if nothing uses them. */
    public static Expr after(List<? extends Term> others, Expr value) {
        List<Expr> arguments = Stream.concat(
                        Stream.of(value), others.stream().map(Term::witness).filter(Expr::mayRaise))
                .toList();
        return arguments.size() == 1 ? value : new Expr(Conditional.AFTER, value.type(), ErrorMode.LEGACY, arguments);
    }

    /** The same elements or fields under another witness. */
    public static Term withWitness(Term term, Expr witness) {
        if (term instanceof Term.ListTerm list) {
            return new Term.ListTerm(list.type(), witness, list.element());
        }
        return term instanceof Term.StructTerm struct
                ? new Term.StructTerm(struct.type(), witness, struct.fields())
                : witness;
    }

    public static Expr isPresent(Term term) {
        return Expr.test(Logic.IS_NOT_NULL, term.witness());
    }

    /** Returns {@code value} where the condition is true, else null. */
    public static Term onlyIf(Expr condition, Term value) {
        return ifElse(condition, value, nullOf(value.type()));
    }

    public static Term ifElse(Expr condition, Term ifTrue, Term ifFalse) {
        return caseWhen(List.of(condition), List.of(ifTrue, ifFalse));
    }

    /** SQL's CASE: the value of the first true condition. {@code values} has one more element, for ELSE. */
    public static Term caseWhen(List<Expr> conditions, List<Term> values) {
        return merge(values, scalars -> {
            List<Expr> arguments = new ArrayList<>();
            for (int arm = 0; arm < conditions.size(); arm++) {
                arguments.add(conditions.get(arm));
                arguments.add(scalars.get(arm));
            }
            arguments.add(scalars.get(conditions.size()));
            return new Expr(Conditional.CASE, scalars.get(0).type(), ErrorMode.LEGACY, arguments);
        });
    }

    /** The alternative at a 0-based index. At any other index the value is arbitrary but safe to use. */
    public static Term choose(Expr index, List<Term> alternatives) {
        OptionalInt known = Constant.intValue(index);
        if (known.isPresent()) {
            return alternatives.get(Math.floorMod(known.getAsInt(), alternatives.size()));
        }
        return merge(alternatives, scalars -> Choice.among(index, scalars));
    }

    /** Combines terms of one type, given how to combine the scalars at each place in them. */
    private static Term merge(List<Term> terms, Function<List<Expr>, Expr> scalars) {
        Expr witness = scalars.apply(terms.stream().map(Term::witness).toList());
        if (terms.get(0) instanceof Term.ListTerm list) {
            return new Term.ListTerm(
                    list.type(),
                    witness,
                    index -> merge(
                            terms.stream()
                                    .map(term ->
                                            ((Term.ListTerm) term).element().apply(index))
                                    .toList(),
                            scalars));
        }
        if (terms.get(0) instanceof Term.StructTerm struct) {
            List<Term> fields = IntStream.range(0, struct.fields().size())
                    .mapToObj(field -> merge(
                            terms.stream()
                                    .map(term ->
                                            ((Term.StructTerm) term).fields().get(field))
                                    .toList(),
                            scalars))
                    .toList();
            return new Term.StructTerm(struct.type(), witness, fields);
        }
        return witness;
    }
}
