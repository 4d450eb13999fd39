#include "bench/report/html/sections.hpp"

namespace sensebench::page {

// The series have Okabe and Ito's colours, and the two scales each keep to one hue.
Html page_style() {
  return {R"css(
:root { color-scheme: light dark;
  --page: #f5f4f0; --card: #fff; --ink: #1b1e23; --faint: #5f6672; --rule: #e3e2dc; --floor: #eef2f4;
  --good: #00694d; --bad: #b43e00; --unsure: #855c00; --blue: #0072b2 }
@media (prefers-color-scheme: dark) {
  :root { --page: #111317; --card: #1b1e24; --ink: #e9eaed; --faint: #a0a7b4; --rule: #30353e; --floor: #262b33;
    --good: #4fd6ab; --bad: #ff9a5c; --unsure: #f0c552; --blue: #3d9be0 }
  .picture { filter: invert(.894) hue-rotate(180deg) } }
* { box-sizing: border-box }
body { max-width: 1120px; margin: 0 auto; padding: 0 24px; background: var(--page); color: var(--ink);
  font: 15px/1.5 Inter, system-ui, sans-serif; overflow-wrap: anywhere }
body > header { padding: 40px 0 8px }
h1, .detail { text-wrap: balance }
h1 { margin: 18px 0 10px; font-size: clamp(26px, 4.4vw, 42px); line-height: 1.15; letter-spacing: -.02em }
h2 { margin: 36px 0 0; padding-top: 24px; border-top: 2px solid; font-size: 26px; letter-spacing: -.01em }
h3 { margin: 36px 0 0; font-size: 19px }
h4, figcaption { margin: 0 0 8px; font-size: 15px; font-weight: 600 }
ul { margin: 0; padding: 0; list-style: none }
footer { margin: 48px 0 32px; padding-top: 16px; border-top: 1px solid var(--rule) }
footer, .small, .legend { color: var(--faint); font-size: 13px }
.small { margin: 4px 0 } .under { text-align: center }
.brand { display: flex; gap: 14px; align-items: center; margin: 0; color: var(--faint); font-weight: 600 }
.badge { padding: 1px 11px; border: 1.5px solid; border-radius: 20px; font-size: 13px }
.detail { max-width: 52em; margin: 0; color: var(--faint); font-size: 18px }
.lead { max-width: 62em; margin: 2px 0 14px; color: var(--faint) }
.findings { margin-top: 20px; padding: 6px 18px; border-radius: 12px; background: var(--card); font-size: 14px }
.findings li { margin: 10px 0 } .findings b { margin-right: 4px }

nav, .tabs { display: flex; flex-wrap: wrap; gap: 0 6px } nav { margin-top: 20px }
nav a, .tabs > label, [popover] header button { margin-bottom: 8px; padding: 4px 14px; border: 1px solid var(--rule);
  border-radius: 20px; background: var(--card); color: inherit; font: inherit; font-size: 13px; text-decoration: none;
  cursor: pointer }
.tabs > input { position: absolute; opacity: 0 }
.tabs > input:checked + label { border-color: var(--ink); background: var(--ink); color: var(--page) }
.tabs > input:focus-visible + label { outline: 2px solid var(--blue); outline-offset: 1px }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 420px), 1fr)); gap: 16px;
  align-items: start }
.tabs > .cards { display: none; order: 1; width: 100%; margin-top: 4px }
.tabs > input:checked + label + .cards { display: grid }
.wide .tabs > .cards { grid-template-columns: minmax(0, 1fr) }
.tabs, .wide, .sheet { grid-column: 1 / -1; min-width: 0 }
.card { min-width: 0; margin: 0; padding: 18px 20px; border: 1px solid var(--rule); border-radius: 12px;
  background: var(--card) }
.wide, [popover]:popover-open { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: 12px 28px }

.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums;
  overflow-wrap: normal }
th, td { padding: 5px 0 5px 10px; border-top: 1px solid var(--rule); font-weight: 400; text-align: right }
th:first-child { padding-left: 0; text-align: left } .words { text-align: left }
tr:first-child th { border: 0; color: var(--faint); vertical-align: bottom }
small { color: var(--faint); font-size: 11px; white-space: nowrap } small.good { font-weight: 700 }
.symbol { width: 14px; height: 14px; margin-right: 6px; vertical-align: -2px }
.legend { display: flex; flex-wrap: wrap; gap: 2px 14px; margin-top: 6px }
.legend i { display: inline-block; width: 13px; height: 13px; margin-right: 4px; background: #e69f00; vertical-align: -2px }
.seen { border-collapse: separate; border-spacing: 2px; table-layout: fixed; font-size: 12px }
.seen th, .seen td { padding: 6px 0; border: 0; border-radius: 4px; text-align: center }
.seen th { color: var(--faint) } .seen th:first-child { width: 5.2em; white-space: nowrap }
.q0 { background: var(--floor); color: var(--faint) } .q1 { background: #0072b226 } .q2 { background: #0072b24d }
.q3 { background: #0072b280 } .q4 { background: #0072b2d0; color: #fff } .q5 { background: #0066a0; color: #fff }

.chart { display: block; width: 100%; margin-bottom: 6px; font-size: 11.5px }
text { fill: currentColor } .middle { text-anchor: middle } .end { text-anchor: end }
.tick, .axis, .note, .faint { color: var(--faint) } .axis { font-weight: 600 }
.label, .note, .tick { paint-order: stroke; stroke: var(--card); stroke-width: 3px; stroke-linejoin: round }
.grid { stroke: var(--rule) } .leader { stroke: var(--faint); stroke-width: .6 }
.guide { stroke: var(--ink); stroke-width: 1.2; stroke-dasharray: 6 4 }
.steps { fill: none; stroke: var(--faint); stroke-dasharray: 2 3 }
.ring { fill: var(--card); stroke: var(--ink); stroke-width: 1.3 } .band { fill: #009e7324 }
.dot { fill: currentColor; stroke: var(--card) }
.line, .whisker, .box { stroke: currentColor; stroke-width: 2; stroke-linecap: round }
.box { stroke-width: 8; stroke-opacity: .55 }
.s0 { color: #d55e00 } .s1 { color: var(--blue) } .s2 { color: #009e73 } .s3 { color: #e69f00 }
.s4 { color: #cc79a7 } .s5 { color: #56b4e9 } .s6 { color: var(--ink) }

.defs { position: absolute; width: 0; height: 0 }
.plan { position: relative; margin-bottom: 34px } .plan svg { display: block; width: 100% }
.floor { fill: var(--floor) } .walls { fill: none; stroke: var(--ink); stroke-width: .7 }
.h1, .h2, .h3, .h4, .h5 { fill: #e69f00 }
.h1 { opacity: .1 } .h2 { opacity: .22 } .h3 { opacity: .4 } .h4 { opacity: .65 } .h5 { opacity: .95 }
.tie { fill: var(--ink); stroke: var(--ink); stroke-width: .8; stroke-opacity: .4 }
.bar { position: absolute; margin: 6px 0 0; border-top: 2px solid; font-size: 12px; white-space: nowrap }
.pin { min-width: 26px; margin: 3px 4px 0 0; padding: 0 5px; border: 1.5px solid var(--card); border-radius: 12px;
  background: #30353e; color: #fff; font: 600 11px/19px Inter, system-ui, sans-serif; white-space: nowrap; cursor: pointer }
.pin[data-kind=missed] { background: #0072b2 } .pin[data-kind=phantom] { border-radius: 2px; background: #b43e00 }
.pin[data-kind=wrong_grade] { border-radius: 12px 2px; background: #a04a7c }
.pin[data-kind=glimpse] { border-color: var(--faint); background: var(--card); color: var(--ink) }
.pin:hover, .pin:focus-visible { z-index: 2; outline: 2px solid var(--ink) }
.plan .pin { position: absolute; margin: 0; transform: translate(-50%, -50%) }
.kinds li { padding: 7px 0; border-top: 1px solid var(--rule); font-size: 13px }
.kinds b { font-weight: 600 } .kinds span { display: block; color: var(--faint) }
.picture { display: block; width: 100%; border-radius: 6px }
[popover] { width: min(1180px, 94vw); max-height: 94vh; padding: 20px; border: 1px solid var(--rule); border-radius: 14px;
  background: var(--card); color: var(--ink) }
[popover]::backdrop { background: #000a }
[popover] header { display: flex; grid-column: 1 / -1; gap: 16px; align-items: baseline; justify-content: space-between }
[popover] header button { flex: none }
dl { display: grid; grid-template-columns: auto 1fr; gap: 6px 14px; margin: 0 0 16px; font-size: 13px }
dt { color: var(--faint); white-space: pre } dd { margin: 0 }
.good { color: var(--good) } .bad { color: var(--bad) } .unsure { color: var(--unsure) }

.plays { z-index: 1 } .plays::after { content: " ▸" }
.replay { margin-bottom: 18px; outline: 0; font-size: 13px; font-variant-numeric: tabular-nums }
.replay .stage { display: block; width: min(100%, max(70vh, 380px)); margin: 0 auto; border: 1px solid var(--rule);
  border-radius: 6px }
.stage text { font-size: 14px; paint-order: stroke; stroke: var(--card); stroke-width: 3px }
.replay .legend svg { width: 20px; height: 14px; margin-right: 4px; vertical-align: -2px }
.stage, .replay .legend svg { fill: none; stroke-linejoin: round }
.replay .walls { stroke-width: 1.8 } .low { stroke: #999 } .passing { stroke: #56b4e9; stroke-width: 2 }
.door { stroke: #009e73; stroke-width: 5 } .door.open { stroke-width: 1.5; stroke-dasharray: 2 3 }
.zone { fill: #e69f0029; stroke: #e69f00 } .zone.suspicious { fill: #f0e44229; stroke-dasharray: 6 5 }
.zone.kept { fill: #99999914; stroke: #999; stroke-dasharray: 6 5 }
.blocker { fill: #cc79a773; stroke: #cc79a7; stroke-width: 1.5 } .smoke { fill: #cc79a726; stroke: #cc79a7; stroke-dasharray: 6 5 }
.trail { stroke: var(--faint); stroke-width: 1.5; stroke-dasharray: 1 4; stroke-linecap: round }
.agent { fill: #99999980; stroke: var(--faint) } .sound { stroke: #009e73; stroke-width: 1.5 }
.way { stroke: #009e73; stroke-width: 3.5 } .ray { stroke: var(--blue); stroke-width: 2 }
.ray.dimmed, .ray.blocked { stroke-dasharray: 6 5 } .ray.blocked, .hit { stroke: #d55e00 } .hit { stroke-width: 3 }
.gaze { stroke: var(--blue); stroke-width: 5 }
.observer { fill: var(--blue); stroke: var(--card) } .target { fill: var(--ink); stroke: var(--card) }
.belief { stroke: #cc79a7; stroke-width: 3 } .scale { stroke: var(--ink); stroke-width: 2 }
.controls { display: flex; flex-wrap: wrap; gap: 6px 10px; align-items: center; margin: 8px 0 4px }
.controls button { min-width: 64px; padding: 3px 12px; border: 1px solid var(--faint); border-radius: 20px;
  background: var(--card); color: inherit; font: inherit; cursor: pointer }
.controls output { margin-left: auto }
.timeline { display: grid; grid-template-columns: auto minmax(0, 1fr) 6.5em; gap: 3px 10px; align-items: center;
  white-space: nowrap }
.timeline > span { grid-column: 1; color: var(--faint) } .timeline output { font-weight: 600 }
.timeline svg { grid-column: 2; width: 100%; height: 18px; background: var(--floor); overflow: visible }
.timeline .thin { height: 6px; background: none }
.timeline input { grid-column: 2; width: auto; margin: 0 calc(50% / var(--frames) - 8px); accent-color: var(--blue) }
.timeline .alert { fill: #e69f00 } .timeline .suspicious { fill: #e69f0099 } .timeline .listed { fill: #56b4e9 }
.timeline .absent { fill: var(--card) } .timeline .differ { fill: #d55e00 } .timeline .look { fill: var(--faint) }
.timeline .window { fill: #009e7366 } .timeline .reaction { fill: #d55e00 }
.marked, .cursor { stroke: var(--ink); vector-effect: non-scaling-stroke } .marked { stroke-dasharray: 2 2 }
.cursor { stroke: var(--blue); stroke-width: 2 }
.readout { min-height: 3em; margin: 4px 0 0 }

@media (max-width: 760px) {
  body { padding: 0 12px } .card, [popover] { padding: 12px } .chart { font-size: 13px }
  .wide, [popover]:popover-open { grid-template-columns: minmax(0, 1fr) }
  .stage text { font-size: 24px } .timeline { gap: 3px 6px; font-size: 11px }
  .seen { font-size: 10.5px; border-spacing: 1px } }
)css"};
}

}  // namespace sensebench::page
