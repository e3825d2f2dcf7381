// Translates the WGSL files that standard input lists for Metal and Direct3D. No compiler of either runs here, so the
// result is searched for what Apple's is known to reject.
import { readFileSync } from "node:fs";
import { parseWgsl, validate, writeHlsl, writeMsl } from "naga-wasm";

const REJECTED = /\bu?long\d? naga_(div|mod)\b|\bdouble\b/;

/**
 * @param {string} file
 * @returns {void}
 */
function translate(file) {
  const module = parseWgsl(readFileSync(file, "utf8"));
  const types = validate(module);
  const rejected = REJECTED.exec(writeMsl(module, types, { langVersion: [2, 4] }));
  if (rejected) {
    throw new Error(`Metal rejects ${rejected[0]}`);
  }
  writeHlsl(module, types, { shaderModel: "6_0" });
}

const files = readFileSync(0, "utf8").split("\n").filter(Boolean);
let translated = 0;
for (const file of files) {
  try {
    translate(file);
    translated++;
  } catch (failure) {
    console.error(`${file}: ${failure.formatted ?? failure}`);
    process.exitCode = 1;
  }
}
console.log(`${translated} of ${files.length} kernels translate for Metal and Direct3D.`);
