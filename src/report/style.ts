// The look of the report: one stylesheet, and the colours that the charts share with it.

export const FONT = "system-ui, -apple-system, Segoe UI, Roboto, Helvetica, Arial, sans-serif";
export const INK = "#1c2430";
export const MUTED = "#5b6675";
export const FAINT = "#aab3bf";
export const RULE = "#e2e6eb";
export const ACCENT = "#0b62a4";
export const WARM = "#c2570c";

/** After Okabe and Ito, so that it holds under colour blindness. */
export const PALETTE = [ACCENT, WARM, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b4c9a", MUTED];

export const STYLESHEET = `
* { box-sizing: border-box; }
body { margin: 0; background: #fff; color: ${INK}; font: 15px/1.55 ${FONT}; }
main { max-width: 1000px; margin: 0 auto; padding: 44px 24px 56px; }
header p { margin: 0; color: ${ACCENT}; font-size: 13px; font-weight: 600; letter-spacing: .06em; text-transform: uppercase; }
h1 { margin: 2px 0 0; font-size: 30px; line-height: 1.2; }
h2 { margin: 0 0 6px; font-size: 20px; }
h3 { margin: 22px 0 6px; font-size: 15px; }
h1, h2, figcaption, .card, li, dd, dt, .note, .intro, tbody th { overflow-wrap: anywhere; }
section { margin-top: 32px; padding-top: 22px; border-top: 1px solid ${RULE}; }
ul { margin: 12px 0; padding-left: 20px; }
li { margin: 5px 0; }
.intro { margin: 0 0 14px; color: ${MUTED}; }
.note, footer { margin: 6px 0 0; color: ${MUTED}; font-size: 13px; }
footer { margin-top: 36px; }
.warnings { padding: 8px 16px 8px 34px; border-left: 3px solid ${WARM}; background: #fdf4ec; }
.alert { margin: 12px 0; padding: 10px 16px; border-left: 3px solid ${WARM}; background: #fdf4ec; font-weight: 600; }
.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(190px, 1fr)); gap: 12px; margin: 14px 0 18px; }
.card { padding: 12px 16px; border-radius: 8px; background: #f4f6f9; color: ${MUTED}; font-size: 13px; }
.card > * { display: block; }
.card b { color: ${INK}; font-size: 28px; line-height: 1.3; }
.card b small { color: ${MUTED}; font-size: 14px; font-weight: 400; }
.card em { color: ${INK}; font-style: normal; font-weight: 600; }
.card.concern { background: #fdf4ec; }
.card.concern em { color: #9c4406; }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(400px, 100%), 1fr)); gap: 8px 36px; }
figure { margin: 14px 0; }
figcaption { margin-bottom: 6px; color: ${MUTED}; font-size: 13px; }
figcaption b { display: block; color: ${INK}; font-size: 15px; }
svg { max-width: 100%; height: auto; }
.table { margin: 14px 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 6px 8px; border-bottom: 1px solid ${RULE}; text-align: right; }
td { white-space: nowrap; }
thead th + th { width: 10.5%; }
thead tr:where(:not(:has(> :nth-child(7)))) th + th { width: 16%; }
.columns thead th + th { width: auto; }
td small { color: ${MUTED}; font-size: 12px; }
thead th { border-color: ${FAINT}; color: ${MUTED}; font-size: 12.5px; line-height: 1.3; vertical-align: bottom; }
th:first-child { min-width: 7em; text-align: left; }
tbody th { font-weight: 500; }
.marked { background: #eaf3fa; }
dl { margin: 0; font-size: 13.5px; }
dl div { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 3.5fr); gap: 12px; padding: 3px 0; break-inside: avoid; }
dt { color: ${MUTED}; }
dd { margin: 0; }
.verdict { margin: 12px 0; font-size: 15px; }
.verdict div { grid-template-columns: 6.5em minmax(0, 1fr); }
.verdict dt, .verdict div:first-child dd { font-weight: 600; }
.settings { columns: 400px; column-gap: 32px; }
.settings div { grid-template-columns: minmax(0, auto) minmax(30%, 1fr); border-bottom: 1px solid ${RULE}; }
.settings dd { text-align: right; }
.settings dd, .hashes dd { font: 12.5px/1.7 ui-monospace, Menlo, Consolas, monospace; }
@page { margin: 12mm 6mm; }
@media print {
  body { zoom: .72; print-color-adjust: exact; }
  main { padding-block: 0; }
  figure, tr, .card, .intro, li { break-inside: avoid; }
  .table:not(:has(tr:nth-child(16))) { break-inside: avoid; }
  h2, h3, .intro { break-after: avoid; }
}
`;
