package dev.sparkwebgpu.functions.table;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.MultiInstanceRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** The logical plan node of a table function's call. The optimizer pushes nothing through this node. */
public final class TableCallNode extends LogicalPlan implements MultiInstanceRelation, Serializable {
    private static final long serialVersionUID = 1L;

    private final TableCall call;
    private final Seq<Attribute> inputs;
    private final Seq<Attribute> output;
    private final LogicalPlan child;

    public TableCallNode(TableCall call, Seq<Attribute> inputs, Seq<Attribute> output, LogicalPlan child) {
        this.call = call;
        this.inputs = inputs;
        this.output = output;
        this.child = child;
    }

    /** Returns a call over a projection of the table to the {@code inputs}. */
    public static LogicalPlan of(TableCall call, List<Attribute> inputs, List<Attribute> output, LogicalPlan table) {
        // Keep the table's column order, so that a scan needs no projection and can hand over its column vectors.
        List<Attribute> read =
                Scala.list(table.output()).stream().filter(inputs::contains).toList();
        return new TableCallNode(call, Scala.seq(inputs), Scala.seq(output), new Project(Scala.seq(read), table));
    }

    TableCall call() {
        return call;
    }

    Seq<Attribute> inputs() {
        return inputs;
    }

    LogicalPlan child() {
        return child;
    }

    @Override
    public Seq<Attribute> output() {
        return output;
    }

    @Override
    public AttributeSet producedAttributes() {
        return outputSet();
    }

    /** Returns a copy with new output attributes, so that the two sides of a self-join have distinct columns. */
    @Override
    public LogicalPlan newInstance() {
        List<Attribute> renewed =
                Scala.list(output).stream().map(Attribute::newInstance).toList();
        return new TableCallNode(call, inputs, Scala.seq(renewed), child);
    }

    @Override
    public Seq<LogicalPlan> children() {
        return Scala.seq(List.of(child));
    }

    @Override
    public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return new TableCallNode(call, inputs, output, children.head());
    }

    private List<Object> elements() {
        return List.of(call, inputs, output, child);
    }

    @Override
    public int productArity() {
        return elements().size();
    }

    @Override
    public Object productElement(int position) {
        return elements().get(position);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof TableCallNode;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof TableCallNode node && elements().equals(node.elements());
    }

    @Override
    public int hashCode() {
        return elements().hashCode();
    }
}
