package dev.sparkwebgpu.planner.translate;

import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.json.StructsToJsonEvaluator;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.expressions.url.ParseUrlEvaluator;

/** The functions that have another form in Spark 3.5. The build for 3.5 has its own version of this class. */
final class Forms {
    static final Form ENCODE = Form.ofStatic("Encode", "encode");
    static final Form DECODE = Form.ofStatic("StringDecode", "decode");
    static final Form JSON_ARRAY_LENGTH = Form.ofStatic("JsonExpressionUtils", "lengthOfJsonArray");
    static final Form JSON_OBJECT_KEYS = Form.ofStatic("JsonExpressionUtils", "jsonObjectKeys");
    static final Form TO_JSON = Form.ofEvaluator("StructsToJsonEvaluator");
    static final Form PARSE_URL = Form.ofEvaluator("ParseUrlEvaluator");

    private Forms() {}

    static JsonWrite jsonWrite(Expression toJson) {
        StructsToJsonEvaluator writer = evaluator(toJson, StructsToJsonEvaluator.class);
        return new JsonWrite(
                writer.inputSchema(), writer.options(), writer.timeZoneId().get());
    }

    static boolean parseUrlFails(Expression parse) {
        return evaluator(parse, ParseUrlEvaluator.class).failOnError();
    }

    static boolean urlDecodeFails(StaticInvoke decode) {
        return Literals.valueOf(decode.arguments().apply(1), Boolean.class).orElseThrow();
    }

    private static <T> T evaluator(Expression call, Class<T> type) {
        return Literals.valueOf(((Invoke) call).targetObject(), type).orElseThrow();
    }
}
