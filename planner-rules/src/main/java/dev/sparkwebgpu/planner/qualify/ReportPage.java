package dev.sparkwebgpu.planner.qualify;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/** Qualifications as one HTML page that has no script and loads nothing. */
final class ReportPage {
    private static final int QUERIES_SHOWN = 200;
    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <title>What spark-webgpu would gain</title>
            <style>
            body { font: 15px/1.45 system-ui, sans-serif; max-width: 75em; margin: 2em auto; padding: 0 1em; color: #1c2430; background: white }
            table { border-collapse: collapse; width: 100%; margin-bottom: 2em }
            th, td { padding: .35em .6em; border-bottom: 1px solid #dde2e8; text-align: left; vertical-align: top; overflow-wrap: anywhere }
            th, .number { white-space: nowrap }
            .number { text-align: right; font-variant-numeric: tabular-nums }
            svg { display: block; width: 16em; height: 1.4em }
            .now { fill: #9aa5b1; color: #66717d } .then { fill: #1769c2; color: #1769c2 } .blocked { fill: #d9822b }
            .range { stroke: #1c2430; stroke-width: 1.5; vector-effect: non-scaling-stroke }
            </style>
            <h1>What spark-webgpu would gain</h1>
            """;

    private final StringBuilder html = new StringBuilder(HEAD);

    private ReportPage() {}

    static String of(List<Qualification> applications) {
        ReportPage page = new ReportPage();
        applications.forEach(page::addApplication);
        return page.html.toString();
    }

    private void addApplication(Qualification application) {
        add(
                "<h2>%s <small>%s</small></h2><p>%s %s</p>",
                application.name(),
                application.id(),
                ReportTable.summary(application.total()),
                application.isComplete() ? "" : "The log breaks off, so this covers only a part of the job.");
        add("<table><tr><th>Query<th>Description<th class=number>Seconds<th class=number>Moves<th class=number>Speed-up"
                + "<th><span class=now>Time now</span>, and <span class=then>with the plugin</span>");
        double longest = application.queries().stream()
                .mapToDouble(query -> query.gain().seconds())
                .max()
                .orElse(0);
        application.queries().stream().limit(QUERIES_SHOWN).forEach(query -> addQuery(query, longest));
        add("</table>");
        if (application.queries().size() > QUERIES_SHOWN) {
            add(
                    "<p>The JSON report also has the %d faster queries.</p>",
                    application.queries().size() - QUERIES_SHOWN);
        }
        add("<table><tr><th>What would stay on the CPU<th class=number>Tasks' seconds<th class=number>Share<th>");
        for (Qualification.Blocker blocker : application.total().blockers()) {
            double percent = ReportTable.percent(blocker, application.total());
            add(
                    "<tr><td>%s<td class=number>%.1f<td class=number>%.0f%%<td>",
                    blocker.reason(), blocker.taskSeconds(), percent);
            add(
                    "<svg viewBox='0 0 100 10' preserveAspectRatio=none aria-hidden=true><rect class=blocked y=2 height=6 width='%.2f'/></svg>",
                    percent);
        }
        add("</table>");
    }

    private void addQuery(Qualification.Query query, double longest) {
        Qualification.Gain gain = query.gain();
        add("<tr><td class=number>%s<td>%s", ReportTable.number(query), ReportTable.description(query));
        if (!gain.blockers().isEmpty()) {
            add("<details><summary>What would stay on the CPU</summary><ul>");
            gain.blockers().forEach(blocker -> add("<li>%.1f s: %s", blocker.taskSeconds(), blocker.reason()));
            add("</ul></details>");
        }
        add(
                "<td class=number>%.1f<td class=number>%.0f%%<td class=number>%s<td>",
                gain.seconds(), 100 * gain.movingShare(), ReportTable.range(gain));
        double width = longest == 0 ? 0 : 100 * gain.seconds() / (longest * SpeedUpModel.SPREAD);
        Qualification.SpeedUp speedUp = gain.speedUp();
        add(
                "<svg viewBox='0 0 100 10' preserveAspectRatio=none aria-hidden=true><rect class=now height=4 width='%.2f'/>"
                        + "<rect class=then y=5 height=4 width='%.2f'/><path class=range d='M%.2f 7H%.2f'/></svg>",
                width, width / speedUp.likely(), width / speedUp.high(), width / speedUp.low());
    }

    /** Every value that is text is escaped. */
    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String markup, Object... values) {
        Object[] escaped = Stream.of(values)
                .map(value -> value instanceof String text ? StringEscapeUtils.escapeXml10(text) : value)
                .toArray();
        html.append(String.format(Locale.ROOT, markup, escaped)).append('\n');
    }
}
