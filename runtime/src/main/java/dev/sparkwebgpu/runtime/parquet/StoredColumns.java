package dev.sparkwebgpu.runtime.parquet;

import dev.sparkwebgpu.bridge.parquet.StoredColumn;
import dev.sparkwebgpu.bridge.parquet.UndecodableException;
import dev.sparkwebgpu.kernels.op.decode.Format;
import dev.sparkwebgpu.kernels.op.decode.Leaf;
import dev.sparkwebgpu.runtime.spark.ExpressionApi;
import dev.sparkwebgpu.runtime.spark.SparkVersion;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Matches a file's columns with the types that a query reads them as. Accepts only the forms of lists and maps that Spark
 * writes, because older writers' forms have rules of their own. Throws {@link UndecodableException} for any other.
 */
record StoredColumns(MessageType file, StoredFormats formats) {
    /**
     * A place in the file's schema.
     *
     * @param levels the {@link Leaf}'s levels that the file has for the parts above
     * @param next the level at which the part here would be null
     */
    private record Place(List<String> names, List<Integer> levels, int next) {
        /** A required field has no level of its own, and a repeated one has that of an empty list. */
        Place into(Type field) {
            return new Place(
                    Stream.concat(names.stream(), Stream.of(field.getName())).toList(),
                    field.isRepetition(Type.Repetition.REQUIRED)
                            ? levels
                            : Stream.concat(levels.stream(), Stream.of(next)).toList(),
                    next + 1);
        }

        /** Passes a part that the file's schema leaves out, and that is never null. */
        Place skipping() {
            return new Place(names, levels, next + 1);
        }

        String[] path() {
            return names.toArray(String[]::new);
        }
    }

    /** The leaves of a field that Spark has matched with the file, so that a struct has the fields that the query reads. */
    List<StoredColumn> match(Type field, DataType type) {
        return match(new Place(List.of(), List.of(), 0), field, type);
    }

    private List<StoredColumn> match(Place above, Type field, DataType type) {
        Place place = above.into(field);
        require(!field.isRepetition(Type.Repetition.REPEATED), field, type);
        if (field.isPrimitive()) {
            return List.of(leaf(place, field, type));
        }
        GroupType group = field.asGroupType();
        if (type instanceof StructType struct) {
            require(
                    field.getLogicalTypeAnnotation() == null
                            && group.getFieldCount() == struct.size()
                            && !ExpressionApi.isVariantStruct(type),
                    field,
                    type);
            return matchAll(
                    place,
                    group,
                    Arrays.stream(struct.fields()).map(StructField::dataType).toList());
        }
        require(group.getFieldCount() == 1 && group.getType(0).isRepetition(Type.Repetition.REPEATED), field, type);
        Type repeated = group.getType(0);
        Place element = place.into(repeated);
        int parts = repeated.isPrimitive()
                ? 0
                : file.getType(element.path()).asGroupType().getFieldCount();
        if (type instanceof MapType map) {
            require(
                    LogicalTypeAnnotation.mapType().equals(field.getLogicalTypeAnnotation())
                            && parts == 2
                            && repeated.asGroupType().getType(0).isRepetition(Type.Repetition.REQUIRED),
                    field,
                    type);
            return matchAll(element.skipping(), repeated.asGroupType(), List.of(map.keyType(), map.valueType()));
        }
        require(
                type instanceof ArrayType && LogicalTypeAnnotation.listType().equals(field.getLogicalTypeAnnotation()),
                field,
                type);
        DataType elementType = ((ArrayType) type).elementType();
        if (repeated.isPrimitive()) {
            return List.of(leaf(element.skipping(), repeated, elementType));
        }
        require(parts == 1 && List.of("list", "bag").contains(repeated.getName()), field, type);
        return matchAll(element, repeated.asGroupType(), List.of(elementType));
    }

    private List<StoredColumn> matchAll(Place place, GroupType group, List<DataType> types) {
        return IntStream.range(0, types.size())
                .mapToObj(index -> match(place, group.getType(index), types.get(index)))
                .flatMap(List::stream)
                .toList();
    }

    private StoredColumn leaf(Place place, Type field, DataType type) {
        require(file.containsPath(place.path()), field, type);
        ColumnDescriptor stored = file.getColumnDescription(place.path());
        Optional<Format> format = formats.of(stored.getPrimitiveType(), type);
        require(
                format.isPresent()
                        && stored.getMaxDefinitionLevel() == place.levels().size(),
                field,
                type);
        return new StoredColumn(
                stored,
                format.orElseThrow(),
                Stream.concat(place.levels().stream(), Stream.of(place.next())).toList(),
                SparkVersion.READS_SPLIT_STREAMS);
    }

    private static void require(boolean holds, Type field, DataType type) {
        if (!holds) {
            throw new UndecodableException(field + " as " + type.catalogString());
        }
    }
}
