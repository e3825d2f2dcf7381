package dev.sparkwebgpu.planner.place;

import dev.sparkwebgpu.planner.Settings;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;

/** Replaces chains of operators with stages. It may see a plan twice, and leaves alone what it has decided. */
public final class FuseStages extends Rule<SparkPlan> {
    private static final Pattern ENDLESS_SOURCE = Pattern.compile("Continuous|RealTime");

    private final SparkSession session;

    public FuseStages(SparkSession session) {
        this.session = session;
    }

    @Override
    public SparkPlan apply(SparkPlan plan) {
        // Settings are read only for a plan that could use them, so that SET can always repair a bad one.
        if (!plan.exists(FuseStages::isOpen) || !Settings.isEnabled(conf())) {
            return plan;
        }
        Optional<String> ban =
                plan.exists(node -> ENDLESS_SOURCE.matcher(node.nodeName()).lookingAt())
                        ? Optional.of("a continuous stream cannot wait for a batch to fill")
                        : Optional.empty();
        return plan(
                plan,
                Demand.ALL,
                ban,
                new Placement(Settings.of(conf()), session.sparkContext().isLocal()));
    }

    private static boolean isOpen(SparkPlan operator) {
        return StageTranslator.isCandidate(operator) && Reasons.of(operator).isEmpty();
    }

    private static SparkPlan plan(SparkPlan top, Demand demand, Optional<String> ban, Placement placement) {
        List<SparkPlan> chain = new ArrayList<>();
        Demand demandBelow = demand;
        SparkPlan below = top;
        // The operators above one that asks for its file are free, and are planned apart.
        while (isOpen(below) && ban.isEmpty() && !asksForItsFile(below)) {
            chain.add(0, below);
            demandBelow = demandBelow.below(below);
            below = below.children().head();
        }
        if (!chain.isEmpty()) {
            return new ChainPlanner(placement).plan(chain, plan(below, demandBelow, ban, placement), demand);
        }
        Optional<String> banHere = asksForItsFile(top)
                ? Optional.of("input_file_name and its like need rows to be read one at a time")
                : top instanceof Exchange ? Optional.empty() : ban;
        Demand onChildren = demand.below(top);
        SparkPlan planned = top.mapChildren(child -> plan(child, onChildren, banHere, placement));
        if (isOpen(planned)) {
            Reasons.set(planned, banHere.orElseThrow());
        }
        return planned;
    }

    private static boolean asksForItsFile(SparkPlan operator) {
        return operator.expressions()
                .exists(expression -> expression.exists(part -> part instanceof InputFileName
                        || part instanceof InputFileBlockStart
                        || part instanceof InputFileBlockLength));
    }
}
