package dev.sparkwebgpu.planner.translate;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.ONE;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ZERO;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.equal;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ifElse;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ifPresent;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.less;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.minus;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.plus;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.source;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Requirement;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.CreateMap;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetMapValue;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.MapConcat;
import org.apache.spark.sql.catalyst.expressions.MapEntries;
import org.apache.spark.sql.catalyst.expressions.MapFilter;
import org.apache.spark.sql.catalyst.expressions.MapFromArrays;
import org.apache.spark.sql.catalyst.expressions.MapFromEntries;
import org.apache.spark.sql.catalyst.expressions.MapKeys;
import org.apache.spark.sql.catalyst.expressions.MapValues;
import org.apache.spark.sql.catalyst.expressions.MapZipWith;
import org.apache.spark.sql.catalyst.expressions.StringSplit;
import org.apache.spark.sql.catalyst.expressions.StringToMap;
import org.apache.spark.sql.catalyst.expressions.TransformKeys;
import org.apache.spark.sql.catalyst.expressions.TransformValues;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.MapType;

/** The functions of maps. A map is a list of entries, so a lookup walks it, as Spark's does. */
final class MapRules {
    private static final int KEY = 0;
    private static final int VALUE = 1;

    static final List<FunctionRule<?>> ALL = Stream.<FunctionRule<?>>of(
                    FunctionRule.of(GetMapValue.class, "`m[key]`", (get, call) -> valueOf(call.list(0), call.term(1))),
                    FunctionRule.of(
                            MapKeys.class,
                            "`map_keys`, `map_contains_key`",
                            (keys, call) -> each(call, index -> part(call.term(0), index, KEY))),
                    FunctionRule.of(
                            MapValues.class,
                            "`map_values`",
                            (values, call) -> each(call, index -> part(call.term(0), index, VALUE))),
                    FunctionRule.of(
                            MapEntries.class,
                            "`map_entries`",
                            (entries, call) -> each(call, call.list(0).element())),
                    building(CreateMap.class, "`map`", MapRules::created),
                    building(MapFromArrays.class, "`map_from_arrays`", (zip, call) -> built(zipped(call))),
                    building(MapFromEntries.class, "`map_from_entries`", (from, call) -> built(ofEntries(call))),
                    building(MapConcat.class, "`map_concat`", (concat, call) -> built(ArrayRules.concatenated(call)))
                            .onlyIf(concat -> !concat.children().isEmpty(), "it has no operands"),
                    building(
                            MapFilter.class,
                            "`map_filter`",
                            (filter, call) -> built(ArrayLoops.filtered(
                                    (ListOf) call.type(), call.list(0), index -> (Expr) at(call, index)))),
                    building(
                            TransformKeys.class,
                            "`transform_keys`",
                            (transform, call) -> built(transformed(
                                    call, index -> entry(at(call, index), part(call.term(0), index, VALUE))))),
                    FunctionRule.of(
                            TransformValues.class,
                            "`transform_values`",
                            (transform, call) ->
                                    transformed(call, index -> entry(part(call.term(0), index, KEY), at(call, index)))),
                    building(MapZipWith.class, "`map_zip_with`", (zip, call) -> merged(call)),
                    building(
                                    StringToMap.class,
                                    "`str_to_map`",
                                    (parse, call) -> built(transformed(call, index -> parsed(call, index))))
                            .taking(MapRules::splits))
            .<FunctionRule<?>>map(rule -> rule.over(Operands.TRANSPARENT))
            .toList();

    private MapRules() {}

    /** Whether Spark rewrites a key of -0.0 depends on its version, on a setting and on the type around the number. */
    private static <E extends Expression> FunctionRule<E> building(
            Class<E> type, String written, BiFunction<E, Call, Term> translator) {
        return FunctionRule.of(type, written, translator)
                .onlyIf(
                        map -> !SparkTypes.hasFloat(((MapType) map.dataType()).keyType()),
                        "its keys hold floating-point numbers");
    }

    static Term entry(Term key, Term value) {
        return Terms.struct(List.of(key, value));
    }

    private static Term part(Term map, Expr index, int part) {
        return ((Term.StructTerm) source(map).element().apply(index)).fields().get(part);
    }

    /** The value of the first entry that has a key, or null. */
    static Term valueOf(Term.ListTerm map, Term key) {
        Expr index = Loops.firstIndex(
                ifPresent(List.of(map, key), map.size()),
                at -> Comparisons.areSame(part(map, at, KEY), Requirement.assumed(key)));
        return Terms.onlyIf(Terms.isPresent(index), part(map, Requirement.assumed(index), VALUE));
    }

    private static Term.ListTerm each(Call call, Function<Expr, Term> element) {
        return new Term.ListTerm((ListOf) call.type(), call.list(0).size(), element);
    }

    private static Term.ListTerm transformed(Call call, Function<Expr, Term> entry) {
        return ArrayLoops.eager((ListOf) call.type(), call.list(0).size(), entry);
    }

    /** The lambda's value for an entry of the first operand. */
    private static Term at(Call call, Expr index) {
        return call.lambdas().get(0).apply(List.of(part(call.term(0), index, KEY), part(call.term(0), index, VALUE)));
    }

    /** A null key is an error. A repeated key is one too, or else keeps its first place and its last value. */
    private static Term built(Term.ListTerm entries) {
        Expr size = source(entries).size();
        Function<Expr, Term> key = index -> part(entries, index, KEY);
        UnaryOperator<Expr> isNull =
                index -> Expr.test(Logic.IS_NULL, key.apply(index).witness());
        UnaryOperator<Expr> repeats = index -> ArrayLoops.isAmong(key.apply(index), index, key);
        if (!SQLConf.get().getConfString(SQLConf.MAP_KEY_DEDUP_POLICY().key()).equalsIgnoreCase("LAST_WIN")) {
            return requiringNone(entries, index -> Expr.test(Logic.OR, isNull.apply(index), repeats.apply(index)));
        }
        Term.ListTerm withLastValues =
                new Term.ListTerm(entries.type(), requiringNone(entries, isNull).size(), index -> {
                    Expr last = Loops.fold(
                            size,
                            index,
                            (other, held) ->
                                    ifElse(Comparisons.areSame(key.apply(other), key.apply(index)), other, held));
                    return entry(key.apply(index), part(entries, last, VALUE));
                });
        return firstOfEachKey(withLastValues, key);
    }

    private static Term firstOfEachKey(Term.ListTerm entries, Function<Expr, Term> key) {
        Term.ListTerm firsts = ArrayLoops.filtered(
                entries.type(),
                entries,
                index -> Expr.test(Logic.NOT, ArrayLoops.isAmong(key.apply(index), index, key)));
        return ArrayLoops.eager(firsts.type(), firsts.size(), firsts.element());
    }

    private static Term.ListTerm requiringNone(Term.ListTerm entries, UnaryOperator<Expr> isBad) {
        return new Term.ListTerm(
                entries.type(),
                Requirement.on(
                        entries.size(),
                        Expr.test(Logic.NOT, ArrayLoops.any(source(entries).size(), isBad))),
                entries.element());
    }

    private static Term created(CreateMap create, Call call) {
        List<Term> entries = IntStream.range(0, call.operands().size() / 2)
                .mapToObj(entry -> entry(call.term(2 * entry), call.term(2 * entry + 1)))
                .toList();
        long distinctLiterals = Scala.list(create.keys().toSeq()).stream()
                .filter(Literals::isLiteral)
                .distinct()
                .count();
        Term.ListTerm list = Terms.list((ListOf) call.type(), entries);
        return distinctLiterals == entries.size()
                        && SparkTypes.scalar(create.dataType().keyType()).isPresent()
                ? list
                : built(list);
    }

    private static Term.ListTerm zipped(Call call) {
        Expr size = ifPresent(call.operands(), call.list(0).size());
        return new Term.ListTerm(
                (ListOf) call.type(),
                Requirement.on(size, equal(size, call.list(1).size())),
                index -> entry(
                        source(call.term(0)).element().apply(index),
                        source(call.term(1)).element().apply(index)));
    }

    private static Term.ListTerm ofEntries(Call call) {
        Term.ListTerm entries = call.list(0);
        Expr isWhole = Expr.test(
                Logic.AND, Terms.isPresent(entries), Expr.test(Logic.NOT, ArrayLoops.hasNull(source(entries))));
        return new Term.ListTerm((ListOf) call.type(), (Expr) Terms.onlyIf(isWhole, entries.size()), entries.element());
    }

    /** The keys come in the order in which they first appear in the two maps. */
    private static Term merged(Call call) {
        Term.ListTerm left = source(call.term(0));
        Term.ListTerm right = source(call.term(1));
        Function<Expr, Term> key = index -> Terms.ifElse(
                less(index, left.size()), part(left, index, KEY), part(right, minus(index, left.size()), KEY));
        Term.ListTerm all = new Term.ListTerm(
                (ListOf) call.type(),
                ifPresent(call.operands(), plus(left.size(), right.size())),
                index -> entry(
                        key.apply(index),
                        call.lambdas()
                                .get(0)
                                .apply(List.of(
                                        key.apply(index),
                                        valueOf(left, key.apply(index)),
                                        valueOf(right, key.apply(index))))));
        return firstOfEachKey(all, key);
    }

    /** The operands of {@code str_to_map}: the array of pairs, and a lambda that splits a pair. */
    private static List<Expression> splits(StringToMap parse) {
        return List.of(
                new StringSplit(parse.text(), parse.pairDelim(), Literal$.MODULE$.apply(-1)),
                LambdaRules.lambda(
                        parse.text().dataType(),
                        pair -> new StringSplit(pair, parse.keyValueDelim(), Literal$.MODULE$.apply(2))));
    }

    private static Term parsed(Call call, Expr index) {
        Term.ListTerm pair = (Term.ListTerm) call.lambdas()
                .get(0)
                .apply(List.of(source(call.term(0)).element().apply(index)));
        return entry(pair.element().apply(ZERO), Indexes.elementOrNull(pair, ONE));
    }
}
