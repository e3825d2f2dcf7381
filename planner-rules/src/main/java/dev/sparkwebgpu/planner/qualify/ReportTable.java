package dev.sparkwebgpu.planner.qualify;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** An application's qualification as text, for a terminal or a log. */
public final class ReportTable {
    private static final int QUERIES_SHOWN = 20;
    private static final int LONGEST_DESCRIPTION = 60;

    private ReportTable() {}

    public static String of(Qualification application) {
        Qualification.Gain total = application.total();
        List<String> lines = new ArrayList<>();
        lines.add(line(
                "%s (%s)%s",
                application.name(), application.id(), application.isComplete() ? "" : ", whose log breaks off"));
        lines.add(summary(total));
        lines.add("");
        lines.add(line(
                "%7s %9s %6s  %-14s %s",
                "Query", "Seconds", "Moves", "Speed-up", "Description, and the most costly blocker"));
        application.queries().stream().limit(QUERIES_SHOWN).forEach(query -> {
            Qualification.Gain gain = query.gain();
            lines.add(line(
                    "%7s %9.1f %5.0f%%  %-14s %s",
                    number(query),
                    gain.seconds(),
                    100 * gain.movingShare(),
                    range(gain),
                    StringUtils.abbreviate(description(query), LONGEST_DESCRIPTION)));
            gain.blockers().stream()
                    .limit(1)
                    .filter(blocker -> percent(blocker, gain) >= 1)
                    .forEach(blocker ->
                            lines.add(line("%40s  %.0f%%: %s", "", percent(blocker, gain), blocker.reason())));
        });
        if (application.queries().size() > QUERIES_SHOWN) {
            lines.add(
                    line("%7s and %d faster queries", "", application.queries().size() - QUERIES_SHOWN));
        }
        lines.add("");
        lines.add("The rest, most costly first:");
        total.blockers()
                .forEach(blocker -> lines.add(
                        line("%5.0f%% %9.1f s  %s", percent(blocker, total), blocker.taskSeconds(), blocker.reason())));
        return String.join(System.lineSeparator(), lines);
    }

    static String summary(Qualification.Gain total) {
        return line(
                "spark-webgpu would run %.0f%% of this job on the GPU: %.1f s of its tasks' %.1f s. The estimated speed-up is %s.",
                100 * total.movingShare(),
                total.movingShare() * total.taskSeconds(),
                total.taskSeconds(),
                range(total));
    }

    static String range(Qualification.Gain gain) {
        return line("%.1fx to %.1fx", gain.speedUp().low(), gain.speedUp().high());
    }

    static String number(Qualification.Query query) {
        return query.id() == QueryProfile.OUTSIDE_SQL ? "" : String.valueOf(query.id());
    }

    static String description(Qualification.Query query) {
        return (query.isFinished() ? "" : "(unfinished) ") + query.description();
    }

    static double percent(Qualification.Blocker blocker, Qualification.Gain of) {
        return 100 * blocker.taskSeconds() / of.taskSeconds();
    }

    /** A query's text may have characters that a terminal would obey. */
    @SuppressWarnings("AnnotateFormatMethod")
    static String line(String format, Object... values) {
        return String.format(Locale.ROOT, format, values).replaceAll("[\\p{Cc}\\p{Cf}]", " ");
    }
}
