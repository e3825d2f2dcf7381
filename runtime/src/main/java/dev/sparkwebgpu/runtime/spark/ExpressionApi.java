package dev.sparkwebgpu.runtime.spark;

import com.ibm.icu.lang.UCharacter;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JsonTuple;
import org.apache.spark.sql.catalyst.expressions.StringTranslate;
import org.apache.spark.sql.catalyst.util.CollationFactory;
import org.apache.spark.sql.catalyst.util.CollationSupport;
import org.apache.spark.sql.execution.datasources.VariantMetadata;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.SchemaUtils;
import org.apache.spark.unsafe.types.UTF8String;

/** The parts of Spark's expressions and types that Spark 3.5 spells in another way. The build for 3.5 has its own version of this class. */
public final class ExpressionApi {
    private ExpressionApi() {}

    public static InternalRow firstRow(JsonTuple tuple, InternalRow input) {
        return tuple.eval(input).iterator().next();
    }

    public static boolean isNullIntolerant(Expression expression) {
        return expression.nullIntolerant();
    }

    /** Whether a type has text whose equal values may differ in their bytes. */
    public static boolean hasCollation(DataType type) {
        return SchemaUtils.hasNonUTF8BinaryCollation(type);
    }

    /** Whether a struct stands for the fields that a scan takes from a variant. */
    public static boolean isVariantStruct(DataType type) {
        return VariantMetadata.isVariantStruct(type);
    }

    public static boolean prunesColumns(CSVOptions options, StructType required) {
        return options.isColumnPruningEnabled(required);
    }

    public static Map<String, String> translations(UTF8String from, UTF8String to) {
        return StringTranslate.buildDict(from, to, CollationFactory.UTF8_BINARY_COLLATION_ID);
    }

    public static boolean mapsCasesWithIcu() {
        return (Boolean) SQLConf.get().getConf(SQLConf.ICU_CASE_MAPPINGS_ENABLED());
    }

    /** Spark's wrapper of ICU takes seconds to load, so this and {@link #lower} call ICU directly. */
    public static UTF8String upper(UTF8String text, boolean usesIcu) {
        return usesIcu
                ? UTF8String.fromString(UCharacter.toUpperCase(text.toString()))
                : CollationSupport.Upper.execBinary(text);
    }

    public static UTF8String lower(UTF8String text, boolean usesIcu) {
        return usesIcu
                ? UTF8String.fromString(UCharacter.toLowerCase(text.toString()))
                : CollationSupport.Lower.execBinary(text);
    }

    public static UTF8String initCap(UTF8String text, boolean usesIcu) {
        return usesIcu ? CollationSupport.InitCap.execBinaryICU(text) : CollationSupport.InitCap.execBinary(text);
    }
}
