package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Requirement;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Compares values of any type. Within a struct or an array, a null equals a null and is less than any value. */
final class Comparisons {
    private Comparisons() {}

    /** Whether two values are equal, or both null. */
    static Expr areSame(Term left, Term right) {
        if (left instanceof Expr flat) {
            return Expr.test(Logic.IS_SAME, flat, (Expr) right);
        }
        Expr sameShape = left instanceof Term.ListTerm
                ? Expr.test(Logic.IS_SAME, left.witness(), right.witness())
                : Indexes.equal(Terms.isPresent(left), Terms.isPresent(right));
        return Expr.test(
                Logic.AND,
                sameShape,
                Expr.test(
                        Logic.OR,
                        Expr.test(Logic.IS_NULL, left.witness()),
                        haveSameParts(Requirement.assumed(left), Requirement.assumed(right))));
    }

    private static Expr haveSameParts(Term left, Term right) {
        if (left instanceof Term.ListTerm list) {
            return Expr.test(
                    Logic.NOT,
                    ArrayLoops.any(
                            list.size(),
                            index -> Expr.test(
                                    Logic.NOT,
                                    areSame(
                                            list.element().apply(index),
                                            ((Term.ListTerm) right).element().apply(index)))));
        }
        List<Term> fields = ((Term.StructTerm) left).fields();
        return Expr.test(
                Logic.AND,
                IntStream.range(0, fields.size())
                        .mapToObj(field -> areSame(
                                fields.get(field),
                                ((Term.StructTerm) right).fields().get(field)))
                        .toArray(Expr[]::new));
    }

    /** Is null if either value is. */
    static Expr compare(Comparison comparison, Term left, Term right) {
        if (left instanceof Expr flat) {
            return Expr.test(comparison, flat, (Expr) right);
        }
        Expr answer =
                switch (comparison) {
                    case EQUAL -> areSame(left, right);
                    case LESS -> isLess(left, right);
                    case GREATER -> isLess(right, left);
                    case LESS_OR_EQUAL -> Expr.test(Logic.NOT, isLess(right, left));
                    case GREATER_OR_EQUAL -> Expr.test(Logic.NOT, isLess(left, right));
                };
        return Indexes.ifPresent(List.of(left, right), answer);
    }

    /** Whether a value sorts before another. It is never null, and the first parts that differ decide. */
    static Expr isLess(Term left, Term right) {
        if (left instanceof Expr flat) {
            return Expr.test(Conditional.COALESCE, Indexes.less(flat, (Expr) right), Terms.isPresent(right));
        }
        Term one = Requirement.assumed(left);
        Term other = Requirement.assumed(right);
        Expr byParts = one instanceof Term.ListTerm list
                ? hasLessElements(list, (Term.ListTerm) other)
                : hasLessFields((Term.StructTerm) one, (Term.StructTerm) other);
        return Expr.test(
                Logic.AND,
                Terms.isPresent(right),
                Expr.test(Logic.OR, Expr.test(Logic.IS_NULL, left.witness()), byParts));
    }

    private static Expr hasLessElements(Term.ListTerm left, Term.ListTerm right) {
        Expr first = Loops.firstIndex(
                Indexes.least(left.size(), right.size()),
                index -> Expr.test(
                        Logic.NOT,
                        areSame(left.element().apply(index), right.element().apply(index))));
        return Indexes.ifElse(
                Terms.isPresent(first),
                isLess(left.element().apply(first), right.element().apply(first)),
                Indexes.less(left.size(), right.size()));
    }

    private static Expr hasLessFields(Term.StructTerm left, Term.StructTerm right) {
        List<Expr> differences = new ArrayList<>();
        List<Term> answers = new ArrayList<>();
        for (int field = 0; field < left.fields().size(); field++) {
            differences.add(Expr.test(
                    Logic.NOT, areSame(left.fields().get(field), right.fields().get(field))));
            answers.add(isLess(left.fields().get(field), right.fields().get(field)));
        }
        return (Expr) Terms.caseWhen(differences.subList(0, differences.size() - 1), answers);
    }
}
