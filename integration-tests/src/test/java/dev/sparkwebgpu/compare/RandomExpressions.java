package dev.sparkwebgpu.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Seeded SQL expressions over the columns of {@link EdgeValues}. */
final class RandomExpressions {
    private static final List<String> INTEGERS = List.of("byte", "short", "int", "long");
    private static final List<String> NUMBERS = List.of("byte", "short", "int", "long", "float", "double", "dec");
    static final List<String> TYPES = List.of(
            "bool", "byte", "short", "int", "long", "float", "double", "dec", "str", "bin", "date", "ntz", "ts");
    private static final Pattern HOLE = Pattern.compile("\\{([^}]*)}");

    /**
     * The types of the result, then its forms. {T} is that type, {A} any type and {N} any number, the same throughout a
     * form, and {a|b} is a choice. A form with ? may make a kernel hand its batch to Spark even with ANSI rules off.
     */
    private static final String GRAMMAR = """
            byte short int long float double dec: {T} + {T}; {T} - {T}; {T} * {T}; try_add({T}, {T})
            byte short int long float double: -{T}; abs({T})
            dec: ?-{T}; ?abs({T})
            byte short int long float double dec: try_subtract({T}, {T}); try_multiply({T}, {T})
            byte short int long float double: {T} % {T}; pmod({T}, {T}); try_mod({T}, {T})
            byte short int long: {T} & {T}; {T} | {T}; {T} ^ {T}; ~{T}; round({T}, {0|2|-1|-2|-5|-18}); bround({T}, {-1|-3})
            byte short int long float double: cast({N} AS {SQL}); ?try_cast({N} AS {SQL}); ?try_cast({dec} AS {SQL}); cast({bool} AS {SQL})
            int long: shiftleft({T}, {int}); shiftright({T}, {int}); shiftrightunsigned({T}, {int})
            long: {long} div {long}; {int} div {byte}; ?{dec} div {dec}; floor({double}); ceil({double}); ceil({float})
            long: xxhash64({A}); xxhash64({A}, {N}, {str}); cast({ts} AS bigint); unix_micros({ts})
            int: hash({A}); hash({str}, {A}, {N}); length({str}); length({bin}); octet_length({str}); datediff({date}, {date})
            int: {year|quarter|month|day|dayofyear|dayofweek|weekday|weekofyear}({date}); extract(YEAROFWEEK FROM {date})
            int: {year|month|day|hour|minute|second}({ntz}); {hour|minute|day}({ts}); unix_date({date})
            double: {double} / {double}; {int} / {int}; {float} / {float}; try_divide({long}, {int}); sqrt({double})
            double: {double} * {double} + {double}; ({double} + {double}) - {double}; {double} / 3
            float double: ?round({T}, {0|1|2|3|-1|-2|7}); ?bround({T}, {0|1|2|-1})
            dec: {dec} / {dec}; try_divide({dec}, {dec}); ?{dec} % {dec}; ?pmod({dec}, {dec}); {dec} * {int}; {dec} + {long}
            dec: ?round({dec}, {0|1|4|-1|-3|20}); ?bround({dec}, {0|1|-1}); ?floor({dec}); ?ceil({dec}); ?{floor|ceil}({dec}, {1|-2})
            dec: {cast|try_cast}({dec} AS decimal({5,2|10,0|18,4|19,0|28,12|38,0|38,20}))
            dec: {cast|try_cast}({long} AS decimal({5,2|18,0|20,0|38,25})); cast({int} AS decimal({9,0|12,2})); cast({bool} AS decimal(3,1))
            dec: ?{cast|try_cast}({double} AS decimal({10,2|18,0|25,4})); ?cast({float} AS decimal(12,3))
            bool: {A} {=|<>|<|<=|>|>=|<=>} {A}; {N} {=|<|>=} {N}; {bool} AND {bool}; {bool} OR {bool}; NOT {bool}
            bool: {A} IS NULL; {A} IS NOT NULL; isnan({double}); isnan({float}); {A} IN ({A}, {A}); {N} BETWEEN {N} AND {N}
            bool: {N} IN (1, 0, -1); {N} NOT IN (2, NULL); {N} IN (0, 1, 2, 3, 5, 8, -1, -2, 100, 127, 64, -64); cast({N} AS boolean)
            bool: {double} IN (double('NaN'), -0.0D, 1.5D); {double} IN (double('NaN'), 0D, 1D, 2D, 3D, 4D, 5D, 6D, 7D, 8D, 0.5D)
            bool: {str} IN ('a', '', 'ab', 'é'); {str} IN ('a', 'b', 'A', 'Z', 'ab', ' ', '%', '_', '0', '', 'xyz', '日本', NULL)
            bool: {startswith|endswith|contains}({str}, {str}); ?{str} LIKE {str}
            bool: {str} LIKE '{a%|%b|%a%|a_%|_|%|%a%b%|__%_|%#%%|a%#_|%_a_%|}' ESCAPE '#'
            str: substring({str}, {int}, {int}); substring({str}, {-3|-1|0|1|2}, {0|1|2|5}); substring({str}, {byte}); concat({str}, {str})
            str: {str} || '-' || {str}; {upper|lower|trim|ltrim|rtrim}({str}); trim({BOTH|LEADING|TRAILING} 'ab ' FROM {str})
            str: {left|right}({str}, {byte}); ?cast({bin} AS string)
            bin: substring({bin}, {byte}, {byte}); concat({bin}, {bin}); cast({str} AS binary)
            date: date_add({date}, {short}); date_sub({date}, {byte}); ?date_add({date}, {int}); add_months({date}, {byte}); ?add_months({date}, {int})
            date: last_day({date}); trunc({date}, '{year|quarter|MM|week}'); cast({ntz} AS date); cast({ts} AS date)
            date: make_date({short}, {byte} % 14, {byte} % 33); {date} + INTERVAL {1|-13} MONTH; {date} - INTERVAL 90 DAY
            ntz: cast({date} AS timestamp_ntz); cast({ts} AS timestamp_ntz)
            ts: cast({date} AS timestamp); cast({ntz} AS timestamp)
            bool byte short int long float double dec str bin date ntz ts: if({bool}, {T}, {T}); coalesce({T}, {T}); nullif({T}, {T})
            bool byte short int long float double dec str bin date ntz ts: {least|greatest}({T}, {T}, {T})
            int long double dec str date: CASE WHEN {bool} THEN {T} WHEN {bool} THEN {T} {END|ELSE NULL END}
            int double dec str: get(array({T}, {T}, {T}), {byte} % 4); ?try_element_at(array({T}, {T}), {int} % 4)
            int: ?element_at(array(1, 2, 3), {byte} % 4); ?array(1, 2, 3)[{byte} % 3]; ?if({bool}, array(4, 5), NULL)[{0|1}]
            int str: if({bool}, named_struct('f', {T}), NULL).f
            """;

    private static final Map<String, String> LITERALS = Map.of(
            "int", "{0|1|-1|7|2147483647}",
            "long", "{0L|-1L|10L|4294967296L}",
            "double", "{0D|2D|0.1D|-3D}",
            "dec", "{1.5|0.01|100BD|-7.25}",
            "str", "'{|a|b |%}'",
            "date", "date'{2020-02-29|1969-12-31}'");

    /** One form of one type. */
    record Form(String type, String template) {}

    private final Random random;
    private final List<Form> forms = new ArrayList<>();

    /** @param tame whether to leave out the forms that may be handed to Spark */
    RandomExpressions(long seed, boolean tame) {
        random = new Random(seed);
        GRAMMAR.lines().map(line -> line.split(": ", 2)).forEach(line -> {
            for (String type : line[0].split(" ", -1)) {
                Arrays.stream(line[1].split("; ", -1))
                        .filter(form -> !(tame && form.startsWith("?")))
                        .map(form -> Session.IS_SPARK_4 ? form : form.replace("try_mod", "mod"))
                        .forEach(form -> forms.add(new Form(type, form.replace("?", ""))));
            }
        });
    }

    List<Form> forms() {
        return forms;
    }

    String any(int depth) {
        return fill(pick(forms), depth);
    }

    String of(String type, int depth) {
        if (depth > 0) {
            return fill(
                    pick(forms.stream().filter(form -> form.type().equals(type)).toList()), depth);
        }
        if (LITERALS.containsKey(type) && random.nextInt(8) == 0) {
            return fill(new Form(type, LITERALS.get(type)), 0);
        }
        return pick(Arrays.stream(EdgeValues.SCHEMA.fieldNames())
                .filter(name -> name.matches(type + "\\d"))
                .toList());
    }

    String fill(Form form, int depth) {
        Map<String, String> variables =
                Map.of("T", form.type(), "A", pick(TYPES), "N", pick(random.nextInt(4) == 0 ? INTEGERS : NUMBERS));
        return "("
                + HOLE.matcher(form.template()).replaceAll(hole -> {
                    String name = variables.getOrDefault(hole.group(1), hole.group(1));
                    String text = name.equals("SQL")
                            ? form.type()
                            : name.contains("|")
                                    ? pick(List.of(name.split("\\|", -1)))
                                    : of(name, random.nextInt(3) == 0 ? 0 : depth - 1);
                    return Matcher.quoteReplacement(text);
                })
                + ")";
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
