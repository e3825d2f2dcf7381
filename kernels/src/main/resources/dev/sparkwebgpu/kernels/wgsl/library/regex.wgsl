// A backtracking interpreter of Java's regular expressions. A program is a table that Assembler lays out: a header,
// instructions of four words, and then guards and classes. The text must be valid UTF-8 for the results to mean
// anything, but any text is safe.

// The words of the header.
const REGEX_ENTRY = 0u;
const REGEX_TRAITS = 1u;
const REGEX_START_GUARD = 2u;
const REGEX_STEPS_PER_BYTE = 3u;
const REGEX_GROUP_SLOTS = 4u;
const REGEX_RESULT_SLOT = 5u;
const REGEX_REPLACEMENT = 6u;
const REGEX_REPLACEMENT_ITEMS = 7u;
const REGEX_HEADER_WORDS = 8u;

const REGEX_ANCHORED = 1u;
// Java might begin a match between the two halves that a character beyond U+FFFF has in its strings.
const REGEX_SPLITS_PAIRS = 2u;

// An instruction's first word has its kind, its options and its successor. The others are the operands a, b and c.
const REGEX_MATCH = 0u;
const REGEX_FAIL = 1u;
// Consumes the code point a.
const REGEX_CHARACTER = 2u;
// Tries the successor if guard b admits the next character, and then instruction a if guard c does.
const REGEX_FORK = 3u;
// Stores the position in slot a.
const REGEX_SAVE = 4u;
// Goes to instruction b if the position is still that in slot a.
const REGEX_PROGRESS = 5u;
// Stores the position and the depth of the stack in slot a.
const REGEX_ENTER = 6u;
// Forgets the choices since the entry in slot a. If b is 1, it also returns to that position.
const REGEX_CUT = 7u;
// Holds at the position of the entry in slot a.
const REGEX_ARRIVE = 8u;
// Consumes the text between the positions in slot a and the next.
const REGEX_REFERENCE = 9u;
// Consumes at least a and at most b characters of class c.
const REGEX_RUN = 10u;
// Holds where just one neighbour is in class c. If a is 1, it holds everywhere else.
const REGEX_WORD_BOUNDARY = 11u;
// Holds at the place a. If b is 1, only a line feed ends a line.
const REGEX_ANCHOR = 12u;
// Steps back by a character. If a is 1, a character beyond U+FFFF matters, and Java counts it in more than one way.
const REGEX_BACK = 13u;

const REGEX_GIVES_BACK = 0x100u;
const REGEX_LEADS = 0x200u;

const REGEX_TEXT_START = 0u;
const REGEX_LINE_START = 1u;
const REGEX_TEXT_END = 2u;
const REGEX_LINE_END = 3u;

// What the class of a word boundary says of a character that is no member.
const REGEX_COMBINING_MARK = 2u;
const REGEX_OTHER_LETTER = 3u;

// The reasons for a doubt.
const REGEX_EXHAUSTED = 1u;
const REGEX_UNDECIDED = 2u;

const REGEX_NO_CHARACTER = 0x110000u;
const REGEX_UNSET = 0xFFFFFFFFu;
const REGEX_BASE_STEPS = 4096u;
const REGEX_MOST_STEPS = 0x100000u;
const REGEX_MOST_CHOICES = 64u;
// A position shares a word with the index of an instruction, or with a depth.
const REGEX_POSITION_BITS = 19u;
const REGEX_POSITION_MASK = 0x7FFFFu;

// A choice to come back to: the instruction that left it, the position, and a word for that instruction's own use.
var<private> regex_choices: array<vec2<u32>, REGEX_MOST_CHOICES>;
// The start and end of each captured group, beginning with the whole match, and then the marks of other instructions.
var<private> regex_slots: array<u32, 28>;

// How far the search of one text has come. Anchors and lookbehinds see nothing before `origin`.
struct RegexSearch {
    origin: u32,
    found: bool,
    range: vec2<u32>,
    steps: u32,
    doubt: u32,
}

fn regex_search_at(origin: u32) -> RegexSearch {
    return RegexSearch(origin, false, vec2(origin), 0u, 0u);
}

// A guard has a bit for each ASCII character, one for all other characters, and one for the end of the text.
fn regex_admits(regex: Piece, guard: u32, code: u32) -> bool {
    let bit = min(code, 128u) + u32(code == REGEX_NO_CHARACTER);
    return ((table_word(regex, guard + (bit >> 5u)) >> (bit & 31u)) & 1u) != 0u;
}

// A class is a guard, a count, and that many ranges beyond ASCII. A range is its first code point times four plus
// what this gives for it: 1 for members and 0 for others, unless a word boundary tells those others apart.
fn regex_class_of(regex: Piece, table: u32, code: u32) -> u32 {
    if (code < 128u || code == REGEX_NO_CHARACTER) { return u32(regex_admits(regex, table, code)); }
    var low = table + 6u;
    var high = low + table_word(regex, table + 5u);
    while (high - low > 1u) {
        let middle = (low + high) >> 1u;
        if ((table_word(regex, middle) >> 2u) <= code) { low = middle; } else { high = middle; }
    }
    return table_word(regex, low) & 3u;
}

fn regex_code_at(text: Text, at: u32) -> u32 {
    if (at >= text.size) { return REGEX_NO_CHARACTER; }
    return text_code_point(text, at);
}

// Where the character before a position begins. The position must be past `origin`.
fn regex_step_back(text: Text, origin: u32, at: u32) -> u32 {
    var start = at - 1u;
    while (start > origin && at - start < 4u && (text_byte(text, start) & 0xC0u) == 0x80u) { start--; }
    return start;
}

fn regex_ends_line(code: u32, unix_lines: bool) -> bool {
    return code == 10u || (!unix_lines && (code == 13u || code == 0x85u || (code | 1u) == 0x2029u));
}

fn regex_anchor_holds(text: Text, at: u32, before: u32, code: u32, place: u32, unix_lines: bool) -> bool {
    if (place == REGEX_TEXT_START) { return before == REGEX_NO_CHARACTER; }
    if (code == REGEX_NO_CHARACTER) { return place != REGEX_LINE_START; }
    if (place == REGEX_TEXT_END || (!unix_lines && before == 13u && code == 10u)) { return false; }
    if (place == REGEX_LINE_START) { return before == REGEX_NO_CHARACTER || regex_ends_line(before, unix_lines); }
    let left = text.size - at;
    let is_last = left == code_point_size(code) || (left == 2u && code == 13u && text_byte(text, at + 1u) == 10u);
    return regex_ends_line(code, unix_lines) && (place == REGEX_LINE_END || is_last);
}

// Finds the match after the last one, and leaves its groups in `regex_slots`. Each turn of the loop does one small
// thing, so that the rows of a workgroup stay in step and drivers inline each helper once.
fn regex_find(text: Text, regex: Piece, last: RegexSearch) -> RegexSearch {
    let traits = table_word(regex, REGEX_TRAITS);
    let is_anchored = (traits & REGEX_ANCHORED) != 0u;
    let budget = min(REGEX_BASE_STEPS + table_word(regex, REGEX_STEPS_PER_BYTE) * text.size, REGEX_MOST_STEPS);
    var search = RegexSearch(last.origin, false, last.range, last.steps, 0u);
    var start = last.range.y;
    var next_start = start;
    // After an empty match the search moves on, as it does after a failure.
    var failed = last.found && last.range.x == last.range.y;
    var begins = !failed;
    var index = 0u;
    var at = start;
    var depth = 0u;
    // What the current run or reference has consumed, and where a run had its least number of characters.
    var taken = 0u;
    var kept = 0u;
    while (!search.found && search.doubt == 0u) {
        if (failed && depth == 0u) {
            if (start >= text.size || is_anchored) { break; }
            let size = character_size(text_byte(text, start));
            if (size == 4u && (traits & REGEX_SPLITS_PAIRS) != 0u) { search.doubt = REGEX_UNDECIDED; }
            start = max(min(start + size, text.size), next_start);
            failed = false;
            begins = true;
        }
        if (begins) {
            let guard = table_word(regex, REGEX_START_GUARD);
            while (!is_anchored && start < text.size && !regex_admits(regex, guard, text_byte(text, start))) {
                start++;
                search.steps++;
            }
            for (var slot = 2u; slot < table_word(regex, REGEX_GROUP_SLOTS); slot++) {
                regex_slots[slot] = REGEX_UNSET;
            }
            index = table_word(regex, REGEX_ENTRY);
            at = start;
            begins = false;
        }
        let returns = failed;
        if (returns) {
            depth--;
            let choice = regex_choices[depth];
            index = choice.x >> REGEX_POSITION_BITS;
            at = choice.x & REGEX_POSITION_MASK;
            kept = choice.y;
            failed = false;
        }

        let address = REGEX_HEADER_WORDS + index * 4u;
        let head = table_word(regex, address);
        let a = table_word(regex, address + 1u);
        let b = table_word(regex, address + 2u);
        let c = table_word(regex, address + 3u);
        let kind = head & 0xFFu;
        var successor = head >> 16u;
        var leaves_choice = false;
        let code = regex_code_at(text, at);
        let after = min(at + code_point_size(code), text.size);
        var membership = 0u;
        if (kind == REGEX_RUN || kind == REGEX_WORD_BOUNDARY) { membership = regex_class_of(regex, c, code); }
        var back = at;
        var before = REGEX_NO_CHARACTER;
        if ((kind > REGEX_RUN || (kind == REGEX_RUN && returns)) && at > last.origin) {
            back = regex_step_back(text, last.origin, at);
            before = text_code_point(text, back);
        }

        if (kind == REGEX_CHARACTER) {
            failed = code != a;
            at = after;
        } else if (kind == REGEX_RUN) {
            if (returns) {
                at = max(back, kept);
                leaves_choice = at > kept;
            } else {
                if (taken == 0u) { kept = at; }
                let consumes = membership == 1u && taken < b;
                at = select(at, after, consumes);
                taken += u32(consumes);
                if (taken == a) { kept = at; }
                if (consumes && taken < b) {
                    successor = index;
                } else {
                    failed = taken < a;
                    leaves_choice = !failed && at > kept && (head & REGEX_GIVES_BACK) != 0u;
                    if ((head & REGEX_LEADS) != 0u) { next_start = max(next_start, at); }
                    taken = 0u;
                }
            }
        } else if (kind == REGEX_FORK) {
            let takes_first = !returns && regex_admits(regex, b, code);
            let has_second = regex_admits(regex, c, code);
            successor = select(a, successor, takes_first);
            leaves_choice = takes_first && has_second;
            failed = !takes_first && !has_second;
        } else if (kind == REGEX_MATCH) {
            search.found = true;
        } else if (kind == REGEX_FAIL) {
            failed = true;
        } else if (kind == REGEX_WORD_BOUNDARY) {
            // A combining mark is part of a word if the marks follow a letter or a digit. Java's search for that base
            // ends at any character beyond U+FFFF.
            var base = before;
            var classes = vec2(0u);
            for (var turn = 0u; base != REGEX_NO_CHARACTER; turn++) {
                classes.y = regex_class_of(regex, c, base);
                if (turn == 0u) { classes.x = classes.y; }
                if (classes.y != REGEX_COMBINING_MARK || base > 0xFFFFu || back <= last.origin) { break; }
                back = regex_step_back(text, last.origin, back);
                base = text_code_point(text, back);
                search.steps++;
            }
            let has_base = base <= 0xFFFFu && base != 95u && (classes.y == 1u || classes.y == REGEX_OTHER_LETTER);
            let sides = vec2(classes.x, membership);
            let in_word = (sides == vec2(1u)) | ((sides == vec2(REGEX_COMBINING_MARK)) & vec2(has_base));
            failed = u32(in_word.x != in_word.y) == a;
        } else if (kind == REGEX_ANCHOR) {
            failed = !regex_anchor_holds(text, at, before, code, a, b == 1u);
        } else if (kind == REGEX_BACK) {
            if (at - back == 4u && a == 1u) { search.doubt = REGEX_UNDECIDED; }
            failed = back == at;
            at = back;
        } else {
            let mark = regex_slots[a];
            if (kind == REGEX_SAVE || kind == REGEX_ENTER) {
                let entry = select(at, (depth << REGEX_POSITION_BITS) | at, kind == REGEX_ENTER);
                regex_slots[a] = select(entry, kept, returns);
                // The old value is needed only if there is an earlier choice to come back to.
                leaves_choice = kind == REGEX_SAVE && !returns && depth > 0u;
                failed = returns;
                kept = mark;
            } else if (kind == REGEX_PROGRESS) {
                successor = select(successor, b, at == mark);
            } else if (kind == REGEX_CUT) {
                depth = mark >> REGEX_POSITION_BITS;
                at = select(at, mark & REGEX_POSITION_MASK, b == 1u);
            } else if (kind == REGEX_ARRIVE) {
                failed = at != (mark & REGEX_POSITION_MASK);
            } else if (mark + taken < regex_slots[a + 1u]) {
                failed = code != text_code_point(text, mark + taken);
                taken = select(taken + code_point_size(code), 0u, failed);
                at = after;
                successor = index;
            } else {
                failed = mark == REGEX_UNSET;
                taken = 0u;
            }
        }

        search.steps++;
        if (search.steps > budget || (leaves_choice && depth == REGEX_MOST_CHOICES)) {
            search.doubt = REGEX_EXHAUSTED;
        } else if (leaves_choice) {
            regex_choices[depth] = vec2((index << REGEX_POSITION_BITS) | at, kept);
            depth++;
        }
        index = successor;
    }
    search.found = search.found && search.doubt == 0u;
    search.range = vec2(start, at);
    regex_slots[0] = start;
    regex_slots[1] = at;
    return search;
}
