package dev.sparkwebgpu.runtime.spark;

import java.io.Serializable;
import java.util.ArrayList;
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
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.jdk.javaapi.OptionConverters;
import scala.reflect.ClassTag;
import scala.runtime.AbstractPartialFunction;

/** Conversions between Java and the Scala of Spark's interfaces. */
public final class Scala {
    private Scala() {}

    public static <T> List<T> list(scala.collection.Iterable<T> items) {
        return new ArrayList<>(CollectionConverters.asJavaCollection(items));
    }

    public static <T> Seq<T> seq(List<? extends T> items) {
        return CollectionConverters.asScala(List.<T>copyOf(items)).toList();
    }

    public static <T> Optional<T> optional(Option<T> option) {
        return OptionConverters.toJava(option);
    }

    public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> entries) {
        return scala.collection.immutable.Map.from(CollectionConverters.asScala(entries));
    }

    /** Maps lazily and never reads ahead, because Spark's iterators reuse one row object. */
    public static <T, R> Iterator<R> mapped(Iterator<T> items, Function1<T, R> function) {
        return CollectionConverters.asJava(CollectionConverters.asScala(items).map(function));
    }

    /** Concatenates iterators. Each iterator is requested only after the previous one has ended. */
    public static <T> Iterator<T> concat(Iterator<? extends Iterator<T>> parts) {
        return CollectionConverters.asJava(CollectionConverters.asScala(parts).flatMap(CollectionConverters::asScala));
    }

    /** Reads a case class's field by name. Returns empty if this version of Spark lacks the field. */
    public static Optional<Object> field(scala.Product node, String name) {
        return IntStream.range(0, node.productArity())
                .filter(field -> node.productElementName(field).equals(name))
                .mapToObj(node::productElement)
                .findFirst();
    }

    /**
     * Copies a plan node, replacing the named fields. Works by name because constructors differ among Spark's versions.
     */
    public static <T extends TreeNode<T>> T copy(TreeNode<T> node, Map<String, Object> changes) {
        return node.makeCopy(IntStream.range(0, node.productArity())
                .mapToObj(field -> changes.getOrDefault(node.productElementName(field), node.productElement(field)))
                .toArray());
    }

    /** A serializable function over one partition of an RDD. */
    public interface Mapper<I, O> extends Serializable {
        Iterator<O> apply(int partition, Iterator<I> input);
    }

    public static <I, O> RDD<O> mapPartitions(RDD<I> input, Class<? super O> outputClass, Mapper<I, O> mapper) {
        PartitionEvaluatorFactory<I, O> factory = () -> (partition, inputs) ->
                CollectionConverters.asScala(mapper.apply(partition, CollectionConverters.asJava(inputs.head())));
        return input.mapPartitionsWithEvaluator(factory, ClassTag.apply(outputClass));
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
