-- \d, \w, \s and case folding are ASCII unless a flag says otherwise, \b is not, and a character beyond the basic plane is one character.
CREATE TABLE t USING parquet AS SELECT * FROM VALUES
  (1, 'bay_7'), (2, '٤٢'), (3, '７up'), (4, 'café noir'), (5, 'CAFÉ'), (6, 'a\u00A0b\u2003c'), (7, 'a\u000Bb\u001Cc'), (8, '🦊'), (9, 'x🦊𐐷y'), (10, 'e\u0301t'),
  (11, '\u212Aſ'), (12, 'a\u0000b'), (13, ']^-&'), (14, ''), (15, NULL) AS v(id, s);
SELECT id, regexp_replace(s, r'\d', '#'), regexp_replace(s, r'\w', '#'), regexp_replace(s, r'\W', '#'), regexp_replace(s, r'\s', '#'), regexp_replace(s, r'\h', '#'), regexp_replace(s, r'\v', '#'), regexp_replace(s, r'[^\D7]', '#') FROM t;
SELECT id, regexp_replace(s, r'(?U)\d', '#'), regexp_replace(s, r'(?U)\w', '#'), regexp_replace(s, r'\p{L}', '#'), regexp_replace(s, r'\p{Alpha}', '#'), regexp_replace(s, r'\p{Punct}', '#'), regexp_replace(s, r'\P{IsLatin}', '#') FROM t;
SELECT id, regexp_replace(s, r'\b', '|'), s RLIKE r'caf\b', s RLIKE r'\Bup' FROM t;
SELECT id, s RLIKE '(?i)café', s RLIKE '(?iu)café', s RLIKE '(?i)ks', s RLIKE '(?iu)ks', s RLIKE '(?iu)𐐏', s RLIKE '(?i)[^a-z]AY' FROM t;
SELECT id, s RLIKE '^.$', s RLIKE '^.{4}$', s RLIKE r'\x{1F98A}', s RLIKE r'\uD83E\uDD8A', s RLIKE r'\uF98A', s RLIKE '[🦀-🦑]', s RLIKE r'a\x00b', s RLIKE r'\0142', regexp_extract(s, '^.(.)', 1), regexp_replace(s, '[^x]', '.') FROM t;
SELECT id, regexp_replace(s, '[]^]', '#'), regexp_replace(s, '[a-z&&[^a-c]]', '#'), regexp_replace(s, '[&-]', '#'), regexp_replace(s, r'\Q^-\E', '#'), regexp_replace(s, '[[:alpha:]]', '#') FROM t;
-- An empty match can fall between the halves of a pair.
-- runs: with host rows
SELECT id, regexp_instr(s, 'y'), hex(regexp_replace(s, 'q*', '-')), hex(regexp_replace(s, '.', '#', 3)), regexp_count(s, '') FROM t;
