package dev.sparkwebgpu.planner.translate;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.types.ObjectType;

/** Spark's optimizer replaces many functions by calls of Java methods. This tells those calls apart. */
public final class Invocations {
    // The functions whose names do not follow from those of their methods or evaluators.
    private static final Map<String, String> FUNCTIONS = Map.ofEntries(
            Map.entry("Base64.encode", "base64"),
            Map.entry("UrlCodec.encode", "url_encode"),
            Map.entry("UrlCodec.decode", "url_decode"),
            Map.entry("lengthOfJsonArray", "json_array_length"),
            Map.entry("isLuhnNumber", "luhn_check"),
            Map.entry("getSentences", "sentences"),
            Map.entry("isValid", "is_valid_utf8"),
            Map.entry("makeValid", "make_valid_utf8"),
            Map.entry("validateUTF8String", "validate_utf8"),
            Map.entry("tryValidateUTF8String", "try_validate_utf8"),
            Map.entry("StructsToJson", "to_json"),
            Map.entry("XPathList", "xpath"),
            Map.entry("apply", "a function of typed rows"),
            Map.entry("call", "a function of typed rows"));

    private Invocations() {}

    /** The name of the SQL function that a call of a method stands for. Empty for any other expression. */
    static Optional<String> functionOf(Expression expression) {
        if (expression instanceof StaticInvoke call) {
            return Optional.of(functionOf(nameOf(call), call.functionName()));
        }
        if (!(expression instanceof Invoke call)) {
            return Optional.empty();
        }
        String evaluator = Literals.valueOf(call.targetObject(), Object.class)
                .map(target -> target.getClass().getSimpleName())
                .orElse("");
        return Optional.of(functionOf(
                nameOf(call),
                evaluator.endsWith("Evaluator") ? evaluator.replace("Evaluator", "") : call.functionName()));
    }

    /**
     * The SQL name of the function that a method computes.
     *
     * @param method the simple name of a class, a dot and the name of its method
     * @param camelCase the name of the method, or of what its evaluator evaluates
     */
    public static String functionOf(String method, String camelCase) {
        String derived = camelCase
                .replace("XPath", "xpath")
                .replaceAll("(?<=[a-z])(?=[A-Z])", "_")
                .toLowerCase(Locale.ROOT);
        return FUNCTIONS.getOrDefault(method, FUNCTIONS.getOrDefault(camelCase, derived));
    }

    /** The simple name of the class and the name of the method, or an empty string for any other expression. */
    static String nameOf(Expression expression) {
        if (expression instanceof StaticInvoke call) {
            return nameOf(call.staticObject(), call.functionName());
        }
        return expression instanceof Invoke call && call.targetObject().dataType() instanceof ObjectType target
                ? nameOf(target.cls(), call.functionName())
                : "";
    }

    /** A class outside Spark keeps its package, so that a catalog's function never takes the rule of one of Spark's. */
    private static String nameOf(Class<?> owner, String method) {
        boolean isSparks = owner.getName().startsWith("org.apache.spark.");
        return (isSparks ? owner.getSimpleName().replace("$", "") : owner.getName()) + "." + method;
    }
}
