/**
 * The source of a pattern for the sign of a negative number. A hyphen is one only where it joins
 * nothing: not in "5-10", "5 -10" or "F-16".
 */
export const MINUS = String.raw`(?:(?<![\p{N}%)])−|(?<=^|[\s(\[=:~≈<>≤≥^"“\p{Sc}\p{sc=Han}])(?<!\p{N}\s)[\-‐‑‒–])(?=\p{Sc}?\.?\p{N})`;
