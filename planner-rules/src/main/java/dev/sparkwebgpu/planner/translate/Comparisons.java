package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Requirement;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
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

    /** Is null if either value is. Only {@link Comparison#EQUAL} takes values that hold arrays. */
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

    /** The first of the {@link KeyParts} that differ decides. */
    private static Expr isLess(Term left, Term right) {
        List<Expr> lefts = KeyParts.of(left);
        List<Expr> rights = KeyParts.of(right);
        List<Expr> differences = new ArrayList<>();
        List<Term> answers = new ArrayList<>();
        for (int part = 0; part < lefts.size(); part++) {
            Expr one = lefts.get(part);
            Expr other = rights.get(part);
            differences.add(Expr.test(Logic.NOT, areSame(one, other)));
            answers.add(Expr.test(Conditional.COALESCE, Indexes.less(one, other), Terms.isPresent(other)));
        }
        answers.add(ArrayLoops.FALSE);
        return (Expr) Terms.caseWhen(differences, answers);
    }
}
