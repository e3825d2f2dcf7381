package dev.sparkwebgpu.runtime.spark;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import scala.Function1;
import scala.Option;
import scala.PartialFunction;
import scala.collection.JavaConverters;
import scala.collection.immutable.ListMap;
import scala.collection.immutable.ListMap$;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;
import scala.runtime.AbstractPartialFunction;

/** Conversions between Java and the Scala of Spark's interfaces. */
@SuppressWarnings("deprecation") // Scala 2.12 has only the converters that 2.13 deprecates.
public final class Scala {
    private Scala() {}

    public static <T> List<T> list(scala.collection.Iterable<T> items) {
        return new ArrayList<>(JavaConverters.asJavaCollection(items));
    }

    public static <T> Seq<T> seq(List<? extends T> items) {
        return JavaConverters.asScalaBuffer(List.<T>copyOf(items)).toList();
    }

    public static <T> Optional<T> optional(Option<T> option) {
        return option.isDefined() ? Optional.ofNullable(option.get()) : Optional.empty();
    }

    /** Keeps the order of the entries, of which there should be few. */
    public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> entries) {
        ListMap<K, V> map = ListMap$.MODULE$.empty();
        for (Map.Entry<K, V> entry : entries.entrySet()) {
            map = map.updated(entry.getKey(), entry.getValue());
        }
        return map;
    }

    public static <K, V> Map<K, V> asJava(scala.collection.Map<K, V> entries) {
        return JavaConverters.mapAsJavaMap(entries);
    }

    public static <T> Iterator<T> asJava(scala.collection.Iterator<T> items) {
        return JavaConverters.asJavaIterator(items);
    }

    public static <T> scala.collection.Iterator<T> asScala(Iterator<T> items) {
        return JavaConverters.asScalaIterator(items);
    }

    /** Maps lazily and never reads ahead, because Spark's iterators reuse one row object. */
    public static <T, R> Iterator<R> mapped(Iterator<T> items, Function1<T, R> function) {
        return asJava(asScala(items).map(function));
    }

    /** Concatenates iterators. Each iterator is requested only after the previous one has ended. */
    public static <T> Iterator<T> concat(Iterator<? extends Iterator<T>> parts) {
        return asJava(asScala(parts).flatMap(Scala::asScala));
    }

    /** Reads a case class's field by name. Returns empty if this version of Spark lacks the field. */
    public static Optional<Object> field(scala.Product node, String name) {
        return IntStream.range(0, node.productArity())
                .filter(field -> PlanApi.fieldName(node, field).equals(name))
                .mapToObj(node::productElement)
                .findFirst();
    }

    /**
     * Copies a plan node, replacing the named fields. Works by name because constructors differ among Spark's versions.
     */
    public static <T extends TreeNode<T>> T copy(TreeNode<T> node, Map<String, Object> changes) {
        return node.makeCopy(IntStream.range(0, node.productArity())
                .mapToObj(field -> changes.getOrDefault(PlanApi.fieldName(node, field), node.productElement(field)))
                .toArray());
    }

    /** A serializable function over one partition of an RDD. */
    public interface Mapper<I, O> extends Serializable {
        Iterator<O> apply(int partition, Iterator<I> input);
    }

    public static <I, O> RDD<O> mapPartitions(RDD<I> input, Class<? super O> outputClass, Mapper<I, O> mapper) {
        PartitionEvaluatorFactory<I, O> factory =
                () -> (partition, inputs) -> asScala(mapper.apply(partition, asJava(inputs.head())));
        return input.mapPartitionsWithEvaluator(factory, ClassTag.apply(outputClass));
    }

    public static <T> scala.collection.Iterator<T> noItems() {
        return asScala(Collections.emptyIterator());
    }

    public static <T> ClassTag<T> tag(Class<T> type) {
        return ClassTag.apply(type);
    }

    /**
     * Adapts a function to a rule for Catalyst's {@code transform} methods. To leave a node unchanged, the function
     * must return the same instance.
     */
    public static <T> PartialFunction<T, T> everywhere(UnaryOperator<T> rule) {
        return new AbstractPartialFunction<>() {
            @Override
            public boolean isDefinedAt(T node) {
                return true;
            }

            @Override
            public T apply(T node) {
                return rule.apply(node);
            }

            @Override
            @SuppressWarnings("unchecked")
            public <A extends T, B> B applyOrElse(A node, Function1<A, B> otherwise) {
                return (B) rule.apply(node);
            }
        };
    }
}
