// Dates, timestamps and intervals from text that has no pattern, as a cast reads them.

struct ParsedDate {
    days: i32,
    valid: bool,
    unusual: bool,
}

// A year, then perhaps a month, then perhaps a day. After a day, a space or a T begins text that does not count.
fn parse_date(text: Text) -> ParsedDate {
    let first = signed_run(text, text_trim(text, BLANKS_AND_DELETE, true, true));
    var last = first.digits;
    var valid = last.count >= 4u && last.count <= 7u;
    let year = select(i32(u32(last.value)), 0 - i32(u32(last.value)), first.negative);
    var month = 1;
    var day = 1;
    var fields = 1u;
    for (; fields < 3u && last.next_byte == MINUS; fields++) {
        last = digit_run(text, last.rest);
        valid = valid && last.count >= 1u && last.count <= 2u;
        if (fields == 1u) { month = i32(u32(last.value)); } else { day = i32(u32(last.value)); }
    }
    let has_time = fields == 3u && (last.next_byte == SPACE || last.next_byte == CAPITAL_T);
    valid = valid && (last.next_byte == END_OF_TEXT || has_time) && date_exists(year, month, day);
    return ParsedDate(epoch_day(year, month, day), valid, valid && !year_is_in_range(year));
}

// The first six digits of a run after a point, as microseconds.
fn fraction_micros(text: Text, start: u32, count: u32) -> u32 {
    var micros = 0u;
    for (var at = 0u; at < 6u; at++) {
        micros *= 10u;
        if (at < count) { micros += text_byte(text, start + at) - DIGIT_ZERO; }
    }
    return micros;
}

struct ZoneSuffix {
    seconds: i32,
    valid: bool,
    // It may name a region.
    unusual: bool,
}

// Z, or an offset of up to 18 hours, or UTC, GMT or UT with perhaps such an offset.
fn parse_zone_suffix(text: Text, range: vec2<u32>) -> ZoneSuffix {
    var at = range.x;
    var sign_byte = 0u;
    for (; ; at++) {
        sign_byte = text_peek(text, vec2(at, range.y));
        if (sign_byte == END_OF_TEXT || is_sign(sign_byte)) { break; }
    }
    let name = text_as_word(text, vec2(range.x, at));
    let is_universal = any(vec3(name) == vec3(0x435455lu, 0x544D47lu, 0x5455lu)); // UTC, GMT, UT
    if (at == range.y && (is_universal || name == 0x5Alu)) { return ZoneSuffix(0, true, false); } // Z
    if (at > range.x && !is_universal) {
        let begins_with_letter = (text_byte(text, range.x) | 0x20u) - 0x61u < 26u;
        return ZoneSuffix(0, false, begins_with_letter && range.y - range.x > 1u);
    }
    // The digits, as hhmmss, and how many each field has, as the digits of one number.
    var digits = 0u;
    var shape = 0u;
    var run = DigitRun(0lu, 0u, TIME_SEPARATOR, vec2(at + 1u, range.y));
    for (var field = 0u; field < 3u && run.next_byte == TIME_SEPARATOR; field++) {
        run = digit_run(text, run.rest);
        digits = digits * 100u + u32(run.value);
        shape = shape * 10u + select(run.count, 9u, run.count - 1u > 8u);
    }
    let has_hours = shape == 1u || shape == 2u;
    let has_minutes = shape == 4u || any(vec4(shape) == vec4(11u, 12u, 21u, 22u));
    let has_seconds = any(vec3(shape) == vec3(6u, 122u, 222u));
    digits *= select(select(1u, 100u, has_minutes), 10000u, has_hours);
    let minutes = u32_remainder(digits / 100u, 100u);
    let seconds = u32_remainder(digits, 100u);
    let total = i32((digits / 10000u * 60u + minutes) * 60u + seconds);
    let is_complete = run.next_byte == END_OF_TEXT && (has_hours || has_minutes || has_seconds);
    let valid = is_complete && digits <= 180000u && minutes < 60u && seconds < 60u;
    return ZoneSuffix(select(total, 0 - total, sign_byte == MINUS), valid, false);
}

struct ParsedTimestamp {
    // The wall clock's reading.
    micros: i64,
    offset_micros: i64,
    has_offset: bool,
    valid: bool,
    unusual: bool,
    // It may be a time with no date, which is not valid here.
    is_time_alone: bool,
}

// A year, month, day, hour, minute and second, which may stop after any. Only a second may have a fraction and a zone.
fn parse_timestamp(text: Text) -> ParsedTimestamp {
    let range = text_trim(text, BLANKS_AND_DELETE, true, true);
    let first = text_peek(text, range);
    var result = ParsedTimestamp();
    var date = vec3(0, 1, 1);
    var time = vec3(0);
    var run = DigitRun(0lu, 0u, 0u, vec2(range.x + u32(is_sign(first) || first == CAPITAL_T), range.y));
    for (var field = 0; ; field++) {
        run = digit_run(text, run.rest);
        let is_short = run.count == 1u || run.count == 2u;
        if (field == 0) {
            result.is_time_alone = is_short && (first == CAPITAL_T || run.next_byte == TIME_SEPARATOR);
            if (first == CAPITAL_T || run.count < 4u || run.count > 6u) { return result; }
        } else if (!is_short) {
            return result;
        }
        date = select(date, vec3(i32(u32(run.value))), vec3(field) == vec3(0, 1, 2));
        time = select(time, vec3(i32(u32(run.value))), vec3(field) == vec3(3, 4, 5));
        if (field == 5 || run.next_byte == END_OF_TEXT) { break; }
        let separator = select(select(TIME_SEPARATOR, SPACE, field == 2), MINUS, field < 2);
        if (run.next_byte != separator && !(field == 2 && run.next_byte == CAPITAL_T)) { return result; }
    }
    var fraction = 0u;
    if (run.next_byte == POINT) {
        let start = run.rest.x;
        run = digit_run(text, run.rest);
        fraction = fraction_micros(text, start, run.count);
    }
    var zone = ZoneSuffix(0, true, false);
    if (run.next_byte != END_OF_TEXT) {
        var start = run.rest.x - 1u;
        while (text_peek(text, vec2(start, range.y)) <= SPACE) { start++; }
        zone = parse_zone_suffix(text, vec2(start, range.y));
    }
    let year = select(date.x, 0 - date.x, first == MINUS);
    let exists = date_exists(year, date.y, date.z) && all(time < vec3(24, 60, 60));
    let micros_of_day = i64_of_i32((time.x * 60 + time.y) * 60 + time.z) * 1000000li + i64_of(fraction, 0u);
    result.micros = i64_of_i32(epoch_day(year, date.y, date.z)) * MICROS_PER_DAY + micros_of_day;
    result.offset_micros = i64_of_i32(zone.seconds) * 1000000li;
    result.has_offset = run.next_byte != END_OF_TEXT;
    result.valid = exists && zone.valid && year_has_timestamps(year);
    // The range of timestamps begins and ends within these two years.
    result.unusual = exists && (zone.unusual || year == -290308 || year == 294247);
    return result;
}

struct ParsedInterval {
    // Months or microseconds.
    value: i64,
    // False for all text but the usual spellings of an interval that is well within the range of its type.
    known: bool,
}

// Perhaps a sign, and then each field from `first` to `last`. These may stand between `prefix` and `suffix`.
fn parse_interval(text: Text, prefix: Text, suffix: Text, first: u32, last: u32) -> ParsedInterval {
    var range = text_trim(text, BLANKS_AND_DELETE, true, true);
    if (range.y - range.x > prefix.size + suffix.size) {
        if (text_matches_at(text, range.x, prefix) && text_matches_at(text, range.y - suffix.size, suffix)) {
            range = vec2(range.x + prefix.size, range.y - suffix.size);
        }
    }
    let leading = signed_run(text, range);
    var run = leading.digits;
    let most = u64_divide(select(0x7FFFFFFFFFFFFFFFlu, 0x7FFFFFFFlu, first <= INTERVAL_MONTH), interval_unit(first));
    let is_padded = run.count > 9u && text_peek(text, vec2(leading.start, range.y)) == DIGIT_ZERO;
    var known = run.count > 0u && !is_padded && run.value < most;
    var magnitude = run.value * interval_unit(first);
    for (var field = first + 1u; field <= last; field++) {
        known = known && run.next_byte == interval_separator(field);
        run = digit_run(text, run.rest);
        known = known && run.count - 1u < 2u && run.value * interval_unit(field) < interval_unit(field - 1u);
        magnitude += run.value * interval_unit(field);
    }
    if (last == INTERVAL_SECOND && run.next_byte == POINT) {
        // Spark loses the sign of a lone field of seconds that begins -0.
        known = known && !(first == INTERVAL_SECOND && leading.negative && magnitude == 0lu);
        let start = run.rest.x;
        run = digit_run(text, run.rest);
        known = known && run.count - 1u < 9u;
        magnitude += u64(fraction_micros(text, start, run.count));
    }
    return ParsedInterval(i64_with_sign(magnitude, leading.negative), known && run.next_byte == END_OF_TEXT);
}
