package dev.sparkwebgpu.planner.translate;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Every rule, by family. */
public final class FunctionRules {
    public record Family(String name, List<FunctionRule<?>> rules) {}

    public static final List<Family> FAMILIES = List.of(
            new Family("Arithmetic", ArithmeticRules.ALL),
            new Family("Mathematics", MathRules.ALL),
            new Family("Bits and hashes", BitRules.ALL),
            new Family("Predicates", PredicateRules.ALL),
            new Family("Conditionals", ConditionalRules.ALL),
            new Family("Casts", CastRules.ALL),
            new Family("Dates", DateRules.ALL),
            new Family("Timestamps", TimestampRules.ALL),
            new Family("Units of time", TimeUnitRules.ALL),
            new Family("Formats of time", TimeFormatRules.ALL),
            new Family("Intervals", IntervalRules.ALL),
            new Family("Strings", StringRules.ALL),
            new Family("Encodings and digests", EncodingRules.ALL),
            new Family("Regular expressions", RegexRules.ALL),
            new Family("URLs", UrlRules.ALL),
            new Family("JSON", JsonRules.ALL),
            new Family("Arrays and structs", NestedRules.ALL),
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
