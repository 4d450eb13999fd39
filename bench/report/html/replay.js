// Plays the replays of the report. PairReplay in bench/draw/replay.hpp describes their data. Users' text reaches the
// page only through textContent.
'use strict';
(() => {
  const ANSWERS = {' ': 'absent', '.': 'none', s: 'suspicious', a: 'alert', l: 'listed'};
  const LINGER_S = 0.5;  // A sound lasts one frame, and fades for this long so that it can be seen.
  const DISC = 'm-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0', DIAMOND = 'm0-8l8 8-8 8-8-8z', CROSS = 'm-5-5l10 10m0-10l-10 10';
  const LINE = 'm-10 0h20', AREA = 'm-9-6h18v12h-18z';

  const make = (node, attributes, text) => {
    for (const name in attributes) node.setAttribute(name, attributes[name]);
    if (text !== undefined) node.textContent = text;
    return node;
  };
  const html = (tag, attributes, text) => make(document.createElement(tag), attributes, text);
  const svg = (tag, attributes, text) =>
      make(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, text);

  const minus = (a, b) => a.map((value, i) => value - b[i]);
  const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
  const length = a => Math.sqrt(dot(a, a));
  const unit = a => a.map(value => value / (length(a) || 1));
  const flat = a => [a[0], 0, a[2]];
  const degrees = (across, along) => (across || along ? Math.atan2(across, along) * 180 / Math.PI : 0);
  const angleBetween = (a, b) => degrees(length(cross(a, b)), dot(a, b));
  const pairsOf = values => values.flatMap((value, i) => (i % 2 ? [] : [[value, values[i + 1]]]));
  const metres = centimetres => `${(centimetres / 100).toFixed(1)} m`;

  /** A track's values in each frame; undefined while it is not there. */
  function decode(track, frames) {
    const all = new Array(frames);
    let latest = [];
    for (const [frame, ...values] of track.keys) {
      latest = values.length === latest.length ? values.map((value, i) => value + latest[i]) : values;
      all.fill(latest.length ? latest : undefined, frame);
    }
    return all;
  }

  const observerOf = v =>
      ({feet: v.slice(0, 3), eye: v.slice(3, 6), gaze: unit(v.slice(6, 9)), cut: v[9], scale: v[10] / 1000});

  /** Whether a zone, if its range had no end, would hold the point at an offset from the eye. */
  function faces(zone, gaze) {
    if (zone.is_wedge) return offset => angleBetween(flat(offset), flat(gaze)) <= zone.angle_deg / 2;
    if (zone.vertical_deg < 0 || !length(gaze)) return offset => angleBetween(offset, gaze) <= zone.angle_deg / 2;
    const toRight = length(flat(gaze)) ? unit(cross(gaze, [0, 1, 0])) : [0, 0, 1], toUp = cross(toRight, gaze);
    return offset => {
      const forward = dot(offset, gaze), right = dot(offset, toRight);
      return degrees(Math.abs(right), forward) <= zone.angle_deg / 2 &&
          degrees(Math.abs(dot(offset, toUp)), Math.hypot(forward, right)) <= zone.vertical_deg / 2;
    };
  }

  /** The outlines of a zone where it is cut at the height of the aim point, as outlines_about() finds them. */
  function zoneOutlines(zone, {feet, eye, gaze, cut, scale}) {
    const LINES = 120, STOPS = 16, rise = cut - eye[1], range = zone.range_m * 100 * scale;
    if (zone.is_wedge ? cut < feet[1] || cut > feet[1] + zone.height_m * 100 : Math.abs(rise) >= range) return [];
    const radius = zone.is_wedge ? range : Math.sqrt(range * range - rise * rise), holds = faces(zone, gaze);
    const lastThatHolds = (inside, outside, test) => {
      for (let step = 0; step < 12; ++step) {
        const middle = (inside + outside) / 2;
        if (test(middle))
          inside = middle;
        else
          outside = middle;
      }
      return inside;
    };
    const stretchAt = radians => {
      const x = Math.cos(radians), z = Math.sin(radians), inside = far => holds([x * far, rise, z * far]);
      for (let stop = STOPS; stop > 0; --stop) {
        const far = radius * stop / STOPS;
        if (!inside(far)) continue;
        const ends = [0, radius].map(end => lastThatHolds(far, end, inside));
        return {radians, ends: ends.map(at => [eye[0] + x * at, eye[2] + z * at])};
      }
      return null;
    };
    // An edge that runs nearly along the lines needs more of them.
    const between = (from, to, depth = 4) => {
      const apart = [0, 1].some(end => Math.hypot(...minus(from.ends[end], to.ends[end])) > radius / 16);
      const middle = apart && depth && stretchAt((from.radians + to.radians) / 2);
      return middle ? [...between(from, middle, depth - 1), middle, ...between(middle, to, depth - 1)] : [];
    };
    const fans = [], step = 2 * Math.PI / LINES, behind = Math.atan2(gaze[2], gaze[0]) - Math.PI;
    const edge = (inside, outside) => stretchAt(lastThatHolds(inside.radians, outside, stretchAt));
    for (let line = 0, before = null; line <= LINES; ++line) {
      const radians = behind + step * line, stretch = stretchAt(radians);
      if (stretch && !before) fans.push(line ? [edge(stretch, radians - step)] : []);
      if (stretch || before) fans.at(-1).push(stretch || edge(before, radians));
      before = stretch;
    }
    return fans.flatMap(fan => {
      const all = fan.flatMap((stretch, i) => (i ? [...between(fan[i - 1], stretch), stretch] : [stretch]));
      const far = all.map(({ends}) => ends[1]), near = all.map(({ends}) => ends[0]).reverse();
      return fan.length > LINES && stretchAt(behind) ? [far, near] : [[...far, ...near]];  // A ring has no seam.
    });
  }

  /** The outline of a convex shape that is grown by a radius. */
  function grownOutline([x, z, radius, ...rest]) {
    const corners = pairsOf(rest);
    if (!radius) return corners.map(corner => [x + corner[0], z + corner[1]]);
    return Array.from({length: 48}, (_, i) => {
      const out = [Math.cos(i * Math.PI / 24), Math.sin(i * Math.PI / 24)], reach = c => c[0] * out[0] + c[1] * out[1];
      const corner = corners.reduce((best, each) => (reach(each) > reach(best) ? each : best));
      return [x + corner[0] + radius * out[0], z + corner[1] + radius * out[1]];
    });
  }

  /** The plan of one replay. `show(frame)` draws a frame, and returns it in words. */
  function makeStage(replay) {
    const {plan, times_s: times} = replay, [width, height] = plan.size_px, pixelsPerCm = plan.pixels_per_m / 100;
    const tracks = replay.tracks.map(track => ({...track, at: decode(track, times.length)}));
    const withRole = role => tracks.filter(track => track.role === role);
    const [observer] = withRole('observer'), [target] = withRole('target'), hears = !replay.zones.length;

    const pixel = place => place.map((value, i) => +(plan.origin_px[i] + value * pixelsPerCm).toFixed(1));
    const move = place => `M${pixel(place).join(' ')}`;
    const line = places => `M${places.map(place => pixel(place).join(' ')).join('L')}`;
    const ring = (place, r) => `${move(place)}m${- r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${- 2 * r} 0`;
    const inPlan = point => [point[0], point[2]];

    const stage =
        svg('svg',
            {class: 'stage', viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': 'The replay, from above'});
    const [floor, areas, level, things] = [0, 1, 2, 3].map(() => stage.appendChild(svg('g')));
    const legend = html('ul', {class: 'legend'}), labels = new Set();
    const draw = (layer, style, d, label, key = LINE) => {
      if (label && !labels.has(label)) {
        labels.add(label);
        const symbol = svg('svg', {viewBox: '-10 -8 20 16'});
        symbol.append(svg('path', {class: style, d: `M0 0${key}`}));
        legend.appendChild(html('li')).append(symbol, label);
      }
      return layer.appendChild(svg('path', {class: style, d}));
    };
    const named = (node, name) => node.append(svg('title', {}, name));

    for (const {role, label, path} of plan.layers) {
      if (path) draw(role === 'floor' ? floor : level, role, path, label, role === 'floor' ? AREA : LINE);
    }
    for (const {at} of [observer, target])
      draw(
          level, 'trail', at.map((v, i) => (v ? (at[i - 1] ? 'L' : 'M') + pixel(inPlan(v)).join(' ') : '')).join(''),
          'trail');
    const barPx = plan.bar_m * plan.pixels_per_m;
    draw(stage, 'scale', `M10 ${height - 16}v6h${barPx}v-6`);
    stage.append(svg('text', {x: barPx + 18, y: height - 10}, `${plan.bar_m} m`));

    /** The latest frame up to this one in which a track is there, if that was only a moment ago. */
    const recent = (track, frame) => {
      for (let i = frame; track && i >= 0 && times[frame] - times[i] < LINGER_S; --i)
        if (track.at[i]) return i;
      return -1;
    };
    const fade = (node, from, frame) => make(node, {opacity: 1 - (times[frame] - times[from]) / LINGER_S});

    function drawExtras(frame) {
      for (const track of tracks) {
        const {role, name} = track, v = track.at[frame];
        if (role === 'sound' && recent(track, frame) >= 0) {
          const from = recent(track, frame), place = track.at[from], r = 10 + 30 * (times[frame] - times[from]);
          named(fade(draw(things, role, ring(place, r) + ring(place, r + 5), 'sound', DISC), from, frame), name);
        } else if (v && role === 'door') {
          named(draw(things, v[0] ? 'door open' : 'door', track.path, v[0] ? 'open door' : 'shut door'), name);
        } else if (v && role === 'agent') {
          const r = Math.max(30 * pixelsPerCm, 3), place = v.slice(0, 2),
                nose = `l${v[2] * (r + 5) / 1000} ${v[3] * (r + 5) / 1000}`;
          named(draw(things, role, ring(place, r) + move(place) + nose, 'nearest agents', DISC), name);
        } else if (v && (role === 'blocker' || role === 'smoke')) {
          named(draw(things, role, `${line(grownOutline(v))}z`, role, AREA), name);
        }
      }
    }

    /** Draws a ray, and says what became of it. */
    function drawRay([x, , z, share, hit, note], eye) {
      const from = inPlan(eye),
            stop = hit < 0 ? [x, z] : from.map((value, i) => value + ([x, z][i] - value) * hit / 1000);
      const dimmed = hit < 0 && share < 1000;
      draw(things, dimmed ? 'ray dimmed' : 'ray', line([from, stop]), dimmed ? 'line with less range' : 'clear line');
      if (hit < 0) return dimmed ? `leaves ${share / 1000} of the range` : 'is clear';
      draw(things, 'ray blocked', line([stop, [x, z]]), 'blocked line');
      draw(things, 'hit', move(stop) + CROSS);
      return `is ${replay.notes[note] ?? 'blocked'}`;
    }

    function drawSight(frame, looker) {
      for (const zone of replay.zones) {
        const d = zoneOutlines(zone, looker).map(outline => `${line(outline)}z`).join('');
        draw(areas, `zone ${zone.grade}`, d, zone.grade === 'kept' ? 'lose-sight bounds' : `${zone.grade} zone`, AREA);
      }
      const [x, , z] = looker.gaze;
      draw(things, 'gaze', `${move(inPlan(looker.eye))}l${30 * x} ${30 * z}`, 'gaze');
      const rays = withRole('ray').map(track => track.at[frame]).filter(Boolean);
      if (!rays.length) return `${target.name} is not in this frame.`;
      const offset = minus(rays[0].slice(0, 3), looker.eye), fates = rays.map(ray => drawRay(ray, looker.eye));
      const light = looker.scale < 1 ? ` The light scales every range by ${looker.scale.toFixed(2)}.` : '';
      const lines = new Set(fates).size > 1 ? fates.map((fate, i) => `Line ${i + 1} ${fate}`).join('. ') :
                                              `${fates.length > 1 ? 'Every' : 'The'} line ${fates[0]}`;
      return `${metres(length(offset))} from the eye, ${angleBetween(offset, looker.gaze).toFixed(0)}° off the gaze. ${
          lines}.${light}`;
    }

    function drawHearing(frame) {
      const [noise] = withRole('noise'), from = recent(noise, frame);
      if (from < 0) return `${target.name} makes no sound.`;
      const [x, z, reach, alert, travel] = noise.at[from], way = withRole('way')[0]?.at[from];
      for (const [grade, range] of [['suspicious', reach], ['alert', alert]])
        fade(
            draw(areas, `zone ${grade}`, ring([x, z], range * pixelsPerCm), `${grade} range, in the open`, AREA), from,
            frame);
      if (way) fade(draw(things, 'way', line(pairsOf(way)), 'the sound\'s shortest walk'), from, frame);
      const drawn = things.children.length,
            fate = drawRay(withRole('ray')[0].at[from], observerOf(observer.at[from]).eye);
      for (const node of [...things.children].slice(drawn)) fade(node, from, frame);
      return `A sound${from < frame ? `, ${(times[frame] - times[from]).toFixed(2)} s ago,` : ''} is heard within ${
                 metres(reach)}, and ` +
          `${
                 travel < 0 ? 'does not get there within twice that' :
                              `travels ${metres(travel)}${way ? ' by the walk' : ''}`}. The line ${fate}.`;
    }

    function drawPair(frame) {
      const belief = withRole('belief')[0]?.at[frame];
      if (belief) draw(things, 'belief', ring(belief, 11), 'believed position', DISC);
      const places =
          [observer, target].map(track => track.at[hears && track === target ? recent(track, frame) : frame]);
      [[observer, DISC], [target, DIAMOND]].forEach(([{role, name}, shape], i) => {
        if (!places[i]) return;
        draw(things, role, move(inPlan(places[i])) + shape, role, shape);
        // The two names keep apart: one goes above its mark and one below.
        const [x, y] = pixel(inPlan(places[i])), other = places[1 - i];
        const below = other && (places[i][2] > other[2] || (places[i][2] === other[2] && i === 1));
        things.append(svg('text', {x, y, dy: below ? '1.6em' : '-1em', class: 'middle'}, name));
      });
    }

    function show(frame) {
      areas.replaceChildren();
      things.replaceChildren();
      drawExtras(frame);
      const v = observer.at[frame];
      const words = !v ? `${observer.name} is not in this frame.` :
          hears ? drawHearing(frame) :
                  drawSight(frame, observerOf(v));
      drawPair(frame);
      return words;
    }
    return {stage, legend, show};
  }

  /** Adds the plan and the controls to a timeline. */
  function setUp(root, popover) {
    const replay = JSON.parse(root.dataset.replay), times = replay.times_s, last = times.length - 1;
    const {stage, legend, show} = makeStage(replay);
    const timeline = root.querySelector('.timeline'), rows = [...timeline.querySelectorAll('svg')];
    const answers = timeline.querySelectorAll('.lane + output');
    const cursors = rows.map(row => row.appendChild(svg('path', {class: 'cursor'})));
    const slider = html(
        'input', {type: 'range', min: 0, max: last, 'aria-label': 'Frame', title: 'Arrow keys step, and space plays'});
    const play = html('button', {}, 'Play'), back = html('button', {}, 'To the mark'),
          slow = html('input', {type: 'checkbox'});
    const clock = html('output'), readout = html('p', {class: 'readout'}), controls = html('div', {class: 'controls'});
    controls.append(play, back, html('label'), clock);
    controls.children[2].append(slow, ' quarter speed');
    timeline.style.setProperty('--frames', times.length);
    timeline.prepend(slider);
    timeline.before(stage, controls);
    timeline.after(readout, legend);

    let frame = 0, request = 0;
    const go = to => {
      slider.value = frame = Math.max(0, Math.min(to, last));
      const since = times[frame] - times[replay.marked];
      clock.textContent =
          `tick ${replay.ticks[frame]}, ${times[frame].toFixed(3)} s (${since < 0 ? '' : '+'}${since.toFixed(3)})`;
      replay.lanes.forEach((lane, i) => {
        answers[i].textContent = ANSWERS[lane.answers[frame]];
      });
      slider.setAttribute(
          'aria-valuetext',
          [clock.textContent, ...replay.lanes.map((lane, i) => `${lane.label} ${answers[i].textContent}`)].join(', '));
      for (const cursor of cursors) cursor.setAttribute('d', `M${frame}.5 0v1`);
      readout.textContent = show(frame);
    };
    const pause = () => {
      cancelAnimationFrame(request);
      request = 0;
      play.textContent = 'Play';
    };
    const seek = to => {
      pause();
      go(to);
    };
    const toggle = () => {
      if (request) return pause();
      // From the mark, where a replay opens, there is more to learn from how it came about.
      if (frame === last || frame === replay.marked) go(0);
      let now = times[frame], before;
      const step = milliseconds => {
        now += (milliseconds - (before ?? milliseconds)) / (slow.checked ? 4000 : 1000);
        before = milliseconds;
        const due = times.findLastIndex(time => time <= now);
        if (due !== frame) go(due);
        if (frame === last)
          pause();
        else
          request = requestAnimationFrame(step);
      };
      play.textContent = 'Pause';
      request = requestAnimationFrame(step);
    };

    play.addEventListener('click', toggle);
    back.addEventListener('click', () => seek(replay.marked));
    slider.addEventListener('input', () => seek(slider.valueAsNumber));
    for (const row of rows) {
      const scrub = event => {
        const box = row.getBoundingClientRect();
        if (event.buttons === 1) seek(Math.floor((event.clientX - box.left) / box.width * times.length));
      };
      row.addEventListener('pointerdown', scrub);
      row.addEventListener('pointermove', scrub);
    }
    root.tabIndex = -1;
    root.addEventListener('keydown', event => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      const to = {ArrowLeft: frame - 1, ArrowRight: frame + 1, Home: 0, End: last, m: replay.marked}[event.key];
      if (to !== undefined)
        seek(to);
      else if (event.key === ' ' && ![play, back, slow].includes(event.target))
        toggle();
      else
        return;
      event.preventDefault();
    });
    popover.addEventListener(
        'toggle', event => (event.newState === 'open' ? slider.focus({preventScroll: true}) : pause()));
    // The legend lists what has been drawn. A few frames fill it now, so that it seldom grows during play.
    for (let each = 0; each <= last; each += Math.ceil(times.length / 12)) show(each);
    go(replay.marked);
  }

  for (const root of document.querySelectorAll('.replay')) {
    const popover = root.closest('[popover]');
    popover.addEventListener('beforetoggle', () => setUp(root, popover), {once: true});
  }
})();
