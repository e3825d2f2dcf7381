package dev.sparkwebgpu.planner.translate;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Every rule, by family. */
public final class FunctionRules {
    public record Family(String name, List<FunctionRule<?>> rules) {
        /** Whether one of the rules is for an expression's function. Its conditions need not hold. */
        public boolean has(Expression expression) {
            return find(expression).filter(rules::contains).isPresent();
        }
    }

    public static final Family MATHEMATICS = new Family("Mathematics", MathRules.ALL);
    public static final Family TIME_FORMATS = new Family("Formats of time", TimeFormatRules.ALL);
    public static final Family ENCODINGS = new Family("Encodings and digests", EncodingRules.ALL);
    public static final Family REGEXES = new Family("Regular expressions", RegexRules.ALL);
    public static final Family URLS = new Family("URLs", UrlRules.ALL);
    public static final Family JSON = new Family("JSON", JsonRules.ALL);

    public static final Family NUMBER_FORMATS = new Family("Formats of numbers", NumberFormatRules.ALL);
    public static final Family CSV = new Family("CSV", CsvRules.ALL);

    public static final List<Family> FAMILIES = List.of(
            new Family("Arithmetic", ArithmeticRules.ALL),
            MATHEMATICS,
            new Family("Bits and hashes", BitRules.ALL),
            new Family("Predicates", PredicateRules.ALL),
            new Family("Conditionals", ConditionalRules.ALL),
            new Family("Casts", CastRules.ALL),
            new Family("Dates", DateRules.ALL),
            new Family("Timestamps", TimestampRules.ALL),
            new Family("Units of time", TimeUnitRules.ALL),
            TIME_FORMATS,
            new Family("Intervals", IntervalRules.ALL),
            new Family("Strings", StringRules.ALL),
            NUMBER_FORMATS,
            ENCODINGS,
            REGEXES,
            URLS,
            JSON,
            CSV,
            new Family("Elements and fields", NestedRules.ALL),
            new Family("Arrays", ArrayRules.ALL),
            new Family("Arrays as sets", ArraySetRules.ALL),
            new Family("Sorting arrays", ArraySortRules.ALL),
            new Family("Lambdas", LambdaRules.ALL),
            new Family("Maps", MapRules.ALL),
            new Family("Tensors", TensorRules.ALL),
            new Family("Around aggregates", AggregateHelperRules.ALL));

    // The class must match exactly, since a subclass may mean something else.
    private record Key(Class<?> type, String method) {}

    private static final Map<Key, FunctionRule<?>> BY_KEY = FAMILIES.stream()
            .flatMap(family -> family.rules().stream())
            .collect(Collectors.toUnmodifiableMap(rule -> new Key(rule.type(), rule.method()), rule -> rule));

    private FunctionRules() {}

    static Optional<FunctionRule<?>> find(Expression expression) {
        return Optional.ofNullable(BY_KEY.get(new Key(expression.getClass(), Invocations.nameOf(expression))));
    }
}
