package dev.sparkwebgpu.planner.translate;

import org.apache.spark.sql.catalyst.expressions.Encode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JsonObjectKeys;
import org.apache.spark.sql.catalyst.expressions.LengthOfJsonArray;
import org.apache.spark.sql.catalyst.expressions.ParseUrl;
import org.apache.spark.sql.catalyst.expressions.StringDecode;
import org.apache.spark.sql.catalyst.expressions.StructsToJson;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;

/** The functions that Spark 4 has made into calls of methods. */
final class Forms {
    static final Form ENCODE = Form.of(Encode.class);
    static final Form DECODE = Form.of(StringDecode.class);
    static final Form JSON_ARRAY_LENGTH = Form.of(LengthOfJsonArray.class);
    static final Form JSON_OBJECT_KEYS = Form.of(JsonObjectKeys.class);
    static final Form TO_JSON = Form.of(StructsToJson.class);
    static final Form PARSE_URL = Form.of(ParseUrl.class);

    private Forms() {}

    static JsonWrite jsonWrite(Expression toJson) {
        StructsToJson writer = (StructsToJson) toJson;
        return new JsonWrite(
                writer.inputSchema(), writer.options(), writer.timeZoneId().get());
    }

    static boolean parseUrlFails(Expression parse) {
        return ((ParseUrl) parse).failOnError();
    }

    static boolean urlDecodeFails(StaticInvoke decode) {
        return true;
    }
}
