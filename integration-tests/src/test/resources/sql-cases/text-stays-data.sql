-- Quotes, comment marks and code in literals and column names are data.
CREATE TABLE t USING parquet AS SELECT * FROM VALUES ('*/ }', 1), ('$0 // "x"', 2), ('fn main() {', 3) AS v(`$0 */`, `let`);
SELECT `$0 */` || '"); discard; //$1', `let` + 1 AS `var<private> x` FROM t WHERE `$0 */` IN ('*/ }', '$0 // "x"') OR `$0 */` LIKE 'fn %() {';
