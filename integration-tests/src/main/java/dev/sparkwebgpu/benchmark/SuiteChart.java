package dev.sparkwebgpu.benchmark;

import static org.apache.commons.text.StringEscapeUtils.escapeXml10;

import java.util.List;
import java.util.Locale;

/** An SVG chart with a bar for each suite: the plugin's warm time as a share of the rival's. */
final class SuiteChart {
    private static final int TOP = 60;
    private static final int ROW = 29;
    private static final int LEFT = 170;
    private static final int LONGEST_BAR = 490;

    private SuiteChart() {}

    static String of(List<Suite> suites, String rival) {
        double unit =
                LONGEST_BAR / suites.stream().mapToDouble(Suite::warmRatio).reduce(1, Math::max);
        int bottom = TOP + ROW * suites.size();
        StringBuilder bars = new StringBuilder();
        int top = TOP;
        for (Suite suite : suites) {
            double ratio = suite.warmRatio();
            bars.append(String.format(
                    Locale.ROOT,
                    """
                      <text x="%d" y="%d" text-anchor="end">%s</text>
                      <rect x="%d" y="%d" width="%.0f" height="22" fill="%s"/>
                      <text x="%.0f" y="%2$d">%.2f</text>
                    """,
                    LEFT - 8,
                    top + 16,
                    escapeXml10(suite.name()),
                    LEFT,
                    top,
                    ratio * unit,
                    ratio > 1 ? "#c5221f" : "#1a73b8",
                    LEFT + ratio * unit + 6,
                    ratio));
            top += ROW;
        }
        return String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" width="720" height="%1$d" font-family="sans-serif" font-size="14">
                  <rect width="720" height="%1$d" fill="#fff"/>
                  <text x="12" y="24" font-size="16" font-weight="bold">The plugin's warm time as a share of %2$s's</text>
                  <text x="%3$.0f" y="%4$d" text-anchor="middle" fill="#555">%2$s</text>
                %6$s  <path d="M%3$.0f %4$dm0 4V%5$d" stroke="#555" stroke-dasharray="4"/>
                </svg>
                """, bottom + 12, escapeXml10(rival), LEFT + unit, TOP - 10, bottom, bars);
    }
}
