// Times from text, by the steps that time_format.wgsl describes. They follow Java's strict parser, which ignores case.

// Larger numbers are held at this, which no field allows.
const TIME_HUGE_NUMBER = 99999999u;
// Java's widest offset. The field TIME_OFFSET holds an offset's seconds plus this.
const WIDEST_OFFSET_SECONDS = 64800u;

// What one step read.
struct TimeToken {
    matched: bool,
    unusual: bool,
    value: u32,
    end: u32,
}

fn time_byte(text: Text, at: u32) -> u32 {
    return text_peek(text, vec2(at, text.size));
}

fn time_name_token(text: Text, start: u32, steps: Piece, action: TimeStep) -> TimeToken {
    var unusual = false;
    for (var value = action.least; value <= action.most; value++) {
        var count = 0u;
        var matched = true;
        for (; matched && count < action.operand; count++) {
            let wanted = time_name_byte(steps, action, value, count);
            if (wanted == 0u) { break; }
            let byte = time_byte(text, start + count);
            let is_letter = (wanted | 0x20u) - 0x61u < 26u;
            matched = byte == wanted || (is_letter && byte == (wanted ^ 0x20u));
            // A dotless or dotted I, a long S and the Kelvin sign begin with these bytes, and equal i, s and k.
            let may_be_twin = vec3(byte) == vec3(0xC4u, 0xC5u, 0xE2u);
            unusual = unusual || any(select(vec3(0u), vec3(0x69u, 0x73u, 0x6Bu), may_be_twin) == vec3(wanted | 0x20u));
        }
        if (matched) { return TimeToken(true, unusual, value, start + count); }
    }
    // Beside AM and PM, Java has names such as "noon", "midnight", "at night" and "in the morning".
    let may_be_period = any(vec4(time_byte(text, start) | 0x20u) == vec4(0x6Eu, 0x6Du, 0x61u, 0x69u));
    return TimeToken(false, unusual || (action.field == TIME_HALF_DAY && may_be_period), 0u, start);
}

fn time_number_token(text: Text, start: u32, action: TimeStep) -> TimeToken {
    // Java lets a number of any width have a minus, and a year of four letters or more a plus too.
    let is_unbounded = action.most > 9u;
    let is_padded_year = is_unbounded && action.least >= 4u;
    let first = time_byte(text, start);
    let has_sign = (first == MINUS && is_unbounded) || (first == PLUS && is_padded_year);
    var count = 0u;
    var value = 0u;
    var limit = action.most + action.reserved;
    // The first turn finds how many digits there are, if some must be left for the numbers that follow.
    for (var turn = u32(action.reserved == 0u); turn < 2u; turn++) {
        value = 0u;
        for (count = 0u; count < limit; count++) {
            let digit = time_byte(text, start + u32(has_sign) + count) - DIGIT_ZERO;
            if (digit > 9u) { break; }
            value = select(value * 10u + digit, TIME_HUGE_NUMBER, is_unbounded && value > TIME_HUGE_NUMBER / 10u);
        }
        limit = max(count, action.least + action.reserved) - action.reserved;
    }
    if (action.kind == TIME_STEP_FRACTION) { value *= time_digit_nanoseconds(count); }
    if (action.field == TIME_YEAR && action.most == 2u) { value += 2000u; }
    let matched = count >= action.least && (has_sign || !is_padded_year || count == action.least);
    return TimeToken(matched, matched && (has_sign || count > 18u), value, start + count);
}

fn time_offset_token(text: Text, start: u32, action: TimeStep) -> TimeToken {
    let first = time_byte(text, start);
    let zero_is_z = (action.operand & OFFSET_ZERO_IS_Z) != 0u;
    if (zero_is_z && (first | 0x20u) == (TIME_CAPITAL_Z | 0x20u)) {
        return TimeToken(true, false, WIDEST_OFFSET_SECONDS, start + 1u);
    }
    var end = start + 1u;
    var seconds = 0u;
    var unit = 3600u;
    var count = 0u;
    for (; is_sign(first) && count < action.most; count++) {
        // Java looks for the pattern's way to write zero first, and reads no further if it finds that.
        if (!zero_is_z && first == PLUS && seconds == 0u && count == action.least) { break; }
        let has_colon = count > 0u && (action.operand & OFFSET_HAS_COLONS) != 0u;
        let at = end + u32(has_colon);
        let tens = time_byte(text, at) - DIGIT_ZERO;
        let ones = time_byte(text, at + 1u) - DIGIT_ZERO;
        if (tens > 5u || ones > 9u || (has_colon && time_byte(text, end) != TIME_COLON)) { break; }
        seconds += (tens * 10u + ones) * unit;
        unit /= 60u;
        end = at + 2u;
    }
    let matched = count >= action.least;
    let value = select(WIDEST_OFFSET_SECONDS + seconds, WIDEST_OFFSET_SECONDS - seconds, first == MINUS);
    return TimeToken(matched, matched && seconds > WIDEST_OFFSET_SECONDS, value, end);
}

struct TimeFromText {
    reading: i64,
    offset: i64,
    has_offset: bool,
    valid: bool,
    unusual: bool,
}

// The values of the fields up to TIME_OFFSET, and a bit for each field that the text has.
struct TimeTokens {
    values: array<u32, 11>,
    present: u32,
}

fn time_token_or(value: u32, present: u32, field: u32, otherwise: u32) -> u32 {
    return select(otherwise, value, ((present >> field) & 1u) != 0u);
}

// `dial` has the first hour of the pattern's clock, then in its second byte how many hours that clock has.
fn time_of_tokens(tokens: TimeTokens, dial: u32) -> TimeFromText {
    let present = tokens.present;
    let year = i32(time_token_or(tokens.values[TIME_YEAR], present, TIME_YEAR, 1970u));
    let month = i32(time_token_or(tokens.values[TIME_MONTH], present, TIME_MONTH, 1u));
    let day = i32(time_token_or(tokens.values[TIME_DAY], present, TIME_DAY, 1u));
    let ordinal = time_token_or(tokens.values[TIME_DAY_OF_YEAR], present, TIME_DAY_OF_YEAR, 1u);
    let year_length = u32(337 + month_length(year, 2));
    let days = epoch_day(year, month, day) + i32(ordinal) - 1;

    let first_hour = dial & 0xFFu;
    let hours = dial >> 8u;
    let on_dial = time_token_or(tokens.values[TIME_HOUR], present, TIME_HOUR, first_hour * hours);
    let since_top = select(on_dial, 0u, on_dial == hours);
    let half_day = time_token_or(tokens.values[TIME_HALF_DAY], present, TIME_HALF_DAY, since_top / 12u);
    let hour = since_top + select(0u, 12u * half_day, hours == 12u);
    let minute = time_token_or(tokens.values[TIME_MINUTE], present, TIME_MINUTE, 0u);
    let second = time_token_or(tokens.values[TIME_SECOND], present, TIME_SECOND, 0u);
    let micros = time_token_or(tokens.values[TIME_NANOSECOND], present, TIME_NANOSECOND, 0u) / 1000u;
    let offset = time_token_or(tokens.values[TIME_OFFSET], present, TIME_OFFSET, WIDEST_OFFSET_SECONDS);

    let has_date = date_exists(year, month, day) && ordinal - 1u < year_length;
    let has_time = on_dial - first_hour < hours && minute < 60u && second < 60u;
    return TimeFromText(
        timestamp_of(days, (hour * 60u + minute) * 60u + second) + i64_of(micros, 0u),
        i64_of_i32(i32(offset) - i32(WIDEST_OFFSET_SECONDS)) * 1000000li,
        ((present >> TIME_OFFSET) & 1u) != 0u,
        has_date && has_time,
        // Whether Java minds an AM or PM that contradicts the hour depends on the other fields.
        year >= 290000 || (has_time && half_day != hour / 12u));
}

fn time_by_steps(text: Text, steps: Piece) -> TimeFromText {
    var tokens = TimeTokens();
    var at = 0u;
    // For each open section, the place in the text and the fields that were present when it began.
    var section_starts = vec4(0u);
    var section_fields = vec4(0u);
    var index = 0u;
    while (index < table_word(steps, 0u)) {
        let action = time_step(steps, index);
        index++;
        var token = TimeToken(true, false, 0u, at);
        if (action.kind == TIME_STEP_SECTION) {
            let opens = vec4(1u, 2u, 3u, 4u) == vec4(action.depth);
            section_starts = select(section_starts, vec4(at), opens);
            section_fields = select(section_fields, vec4(tokens.present), opens);
        } else if (action.kind == TIME_STEP_NAME) {
            token = time_name_token(text, at, steps, action);
        } else if (action.kind == TIME_STEP_OFFSET) {
            token = time_offset_token(text, at, action);
        } else {
            token = time_number_token(text, at, action);
        }
        // A field that comes twice must have the same value. Huge numbers cannot be told apart.
        let repeats = token.matched && ((tokens.present >> action.field) & 1u) != 0u;
        if (token.unusual || (repeats && token.value == TIME_HUGE_NUMBER)) {
            return TimeFromText(0li, 0li, false, false, true);
        }
        if (token.matched && (!repeats || tokens.values[action.field] == token.value)) {
            tokens.values[action.field] = token.value;
            tokens.present |= 1u << action.field;
            at = token.end;
        } else if (action.depth > 0u) {
            at = section_starts[action.depth - 1u];
            tokens.present = section_fields[action.depth - 1u];
            index = action.section_end;
        } else {
            return TimeFromText();
        }
    }
    if (at != text.size) { return TimeFromText(); }
    return time_of_tokens(tokens, table_word(steps, 1u));
}

// No zone has an offset of one microsecond, so a reading that came twice means the earlier instant.
fn parsed_instant(time: TimeFromText, zone: i32) -> i64 {
    if (time.has_offset) { return time.reading - time.offset; }
    return zone_instant(zone, time.reading, 1li, false);
}
