// Reads plain numbers such as -12, 0.5 and 2.58e+04 where they stand in a text. Nearly every cell and edge
// passes through here, so no string is made and each character is read once.

const PLUS = 0x2b;
const MINUS = 0x2d;
export const ZERO = 0x30;
export const NINE = 0x39;
const UPPER_E = 0x45;
const LOWER_E = 0x65;
export const POINT = 0x2e;
/** As a decimal mark, lets only whole numbers be read. */
export const NO_MARK = -1;

const SHORT_NUMBER = 8;
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const powerOfTen = (power: number) => (power < 23 ? POWERS_OF_TEN[power] : 10 ** power);

export class NumberScanner {
  /** Where the last scan stopped. */
  stop = 0;
  #value = Number.NaN;

  /** The number that text[start, end) begins with, or NaN. Exact up to 15 significant digits. */
  scan(text: string, start: number, end: number, mark: number): number {
    this.#scanInto(text, start, end, mark);
    return this.#value;
  }

  /** Leaves its result in a field: a returned fraction would be allocated. */
  #scanInto(text: string, start: number, end: number, mark: number): void {
    const sign = start < end ? text.charCodeAt(start) : 0;
    // Arithmetic, since no processor can foresee a sign.
    const negative = +(sign === MINUS);
    const first = start + negative + +(sign === PLUS);
    let at = first;
    let code = 0;
    let mantissa = 0;
    let exponent = 0;
    for (; at < end; at++) {
      code = text.charCodeAt(at);
      if ((code - ZERO) >>> 0 > 9) break;
      mantissa = mantissa * 10 + (code - ZERO);
    }
    const hasMark = code === mark;
    if (hasMark) {
      // Far out, zeros wait for a later digit: at the end they would only cost precision.
      for (let taken = at++; at < end; at++) {
        code = text.charCodeAt(at);
        if (at - first > SHORT_NUMBER && code === ZERO) continue;
        if ((code - ZERO) >>> 0 > 9) break;
        mantissa = mantissa * (at - taken === 1 ? 10 : powerOfTen(at - taken)) + (code - ZERO);
        exponent -= at - taken;
        taken = at;
      }
    }
    this.stop = at;
    if (at - first <= Number(hasMark)) mantissa = Number.NaN;
    if (code === LOWER_E || code === UPPER_E) exponent += this.#scanExponent(text, at + 1, end);
    const size = exponent < 0 ? mantissa / powerOfTen(-exponent) : mantissa * powerOfTen(exponent);
    this.#value = (1 - 2 * negative) * size + 0;
  }

  /** With no digit to read, it leaves `stop` before the e. */
  #scanExponent(text: string, start: number, end: number): number {
    const sign = text.charCodeAt(start);
    let power = 0;
    for (let at = sign === MINUS || sign === PLUS ? start + 1 : start; at < end; at++) {
      const digit = text.charCodeAt(at) - ZERO;
      if (digit >>> 0 > 9) break;
      power = Math.min(power * 10 + digit, 300);
      this.stop = at + 1;
    }
    return sign === MINUS ? 0 - power : power;
  }
}

const scanner = new NumberScanner();

/** NaN unless all of text[start, end) is one number. */
export function plainNumber(text: string, start: number, end: number, mark = POINT): number {
  const value = scanner.scan(text, start, end, mark);
  return scanner.stop === end ? value : Number.NaN;
}
