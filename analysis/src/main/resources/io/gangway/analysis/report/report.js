'use strict';
// Every text reaches the page as a text node, so a name in the trace is never markup.
const data = JSON.parse(document.getElementById('data').textContent);
const report = data.report;

function fill(node, attributes, children) {
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children.flat(3).filter(child => child !== null));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
const soft = text => html('p', {class: 'soft'}, text);
const section = (title, ...children) => html('section', {}, html('h2', {}, title), children);
const number = value => value.toLocaleString('en');
const size = bytes => (bytes < 1e6 ? `${number(bytes)} B` : `${number(Math.round(bytes / 1e5) / 10)} MB`);

function time(seconds) {
  if (seconds === 0) return '0';
  const [factor, unit] = seconds >= 1 ? [1, 's'] : seconds >= 1e-3 ? [1e3, 'ms'] : [1e6, 'µs'];
  return `${Number((seconds * factor).toPrecision(3))} ${unit}`;
}

// Each style's name in the legend, and its top and height within a lane.
const STYLES = {
  lane: ['own code', 12, 20],
  call: ['in MPI', 12, 20],
  wait: ['waiting', 12, 20],
  blocked: ['never returned', 12, 20],
  gc: ['collector pause', 12, 20],
  tracer: ['tracer', 12, 20],
  engine: ['progress engine', 33, 3],
  region: ['region', 0, 11],
  fault: ['the delay', 11, 22],
};
const WIDTH = 1040;
const LEFT = 78;
const AXIS = 24;
const LANE = 42;

function axis(picture, x, height) {
  const rough = (picture.until - picture.from) / 8;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough);
  const digits = Math.min(12, Math.max(0, -Math.floor(Math.log10(step))));
  return Array.from({length: 9}, (_, i) => (Math.ceil(picture.from / step) + i) * step)
    .filter(tick => tick <= picture.until)
    .map(tick => [
      svg('line', {class: 'grid', x1: x(tick), x2: x(tick), y1: AXIS - 6, y2: height}),
      svg('text', {x: x(tick), y: 12, 'text-anchor': 'middle'}, `${tick.toFixed(digits)} s`),
    ]);
}

function bar([style, from, until, label, shade], x, top) {
  const [name, y, height] = STYLES[style];
  const width = Math.max(1.5, x(until) - x(from));
  const letters = Math.floor((width - 8) / 6.6);
  const caption = label.length > letters ? `${label.slice(0, letters - 1)}…` : label;
  const captioned = letters >= 8 && height > 10 && shade === 100;
  const ink = {wait: 'on-wait', region: 'on-region'}[style] ?? 'on-bar';
  return [
    svg('rect', {class: style, x: x(from), y: top + y, width, height, 'fill-opacity': 0.08 + 0.0092 * shade},
      svg('title', {}, `${name}: ${label}\n${time(until - from)}, from ${from.toFixed(6)} s`)),
    captioned ? svg('text', {class: ink, x: x(from) + 5, y: top + y + height / 2 + 4}, caption) : null,
  ];
}

function timeline(picture, fault) {
  const x = at => LEFT + (WIDTH - LEFT - 28) * Math.max(0, Math.min(1, (at - picture.from) / (picture.until - picture.from)));
  const tops = new Map(picture.lanes.map((lane, i) => [lane.rank, AXIS + i * LANE]));
  const height = AXIS + LANE * picture.lanes.length;
  const lanes = picture.lanes.map(lane => {
    const top = tops.get(lane.rank);
    const guilty = lane.rank === fault?.rank;
    return svg('g', {'data-rank': lane.rank},
      svg('text', {class: guilty ? 'culprit' : '', x: LEFT - 8, y: top + 26, 'text-anchor': 'end'}, `rank ${lane.rank}`),
      svg('rect', {class: 'lane', x: LEFT, y: top + 12, width: x(lane.end) - LEFT, height: 20}),
      lane.bars.map(each => bar(each, x, top)),
      guilty ? svg('rect', {class: 'fault', x: x(fault.from), y: top + 11, width: x(fault.until) - x(fault.from), height: 22}) : null);
  });
  const messages = picture.messages.map(([from, sent, to, arrived, label, delivered]) => {
    const [y1, y2] = from < to ? [tops.get(from) + 30, tops.get(to) + 14] : [tops.get(from) + 14, tops.get(to) + 30];
    return svg('g', {class: delivered ? 'message' : 'message lost'},
      svg('title', {}, `rank ${from} to rank ${to}: ${label}${delivered ? '' : ', never received'}`),
      svg('line', {x1: x(sent), y1, x2: x(arrived), y2}),
      svg('circle', {cx: x(arrived), cy: y2, r: 2}));
  });
  const used = new Set(['lane', fault && 'fault', ...picture.lanes.flatMap(lane => lane.bars.map(each => each[0]))]);
  return [
    svg('svg', {class: 'timeline', viewBox: `0 0 ${WIDTH} ${height}`, role: 'img', 'aria-label': 'Timeline of the ranks'},
      axis(picture, x, height), lanes, messages),
    html('div', {class: 'legend soft'},
      Object.keys(STYLES).filter(style => used.has(style))
        .map(style => html('span', {}, html('i', {class: style}), STYLES[style][0])),
      messages.length ? html('span', {}, '—• the slowest messages') : null,
      picture.lanes.length < report.tracedRanks
        ? html('span', {}, `${picture.lanes.length} of ${number(report.tracedRanks)} ranks`) : null),
  ];
}

function finding(found, index) {
  const view = data.timelines[index];
  const row = (name, value) => [html('dt', {}, name), html('dd', {}, value)];
  const where = [found.site, found.region === null ? null : `region “${found.region}”`, `${found.at.toFixed(3)} s into the trace`];
  return html('details', index < 3 ? {class: 'finding', open: ''} : {class: 'finding'},
    html('summary', {}, `${index + 1}. Rank ${found.rank}: ${found.kind}`,
      html('span', {class: 'badge'}, `reason: ${found.reason}`),
      html('span', {class: 'cost'}, found.seconds ? time(found.seconds) : '')),
    html('p', {}, found.summary),
    view ? timeline(view.picture, {rank: found.rank, from: view.from, until: view.until}) : null,
    html('dl', {},
      row('Where', where.filter(part => part !== null).join(', ')),
      row('Evidence', html('ul', {}, found.evidence.map(line => html('li', {}, line)))),
      row('To do', found.advice)));
}

function matrix({block, side, cells}) {
  if (!cells.length) return soft('No rank sent a message.');
  const margin = 56;
  const cell = Math.min(64, 460 / side);
  const most = cells.reduce((max, each) => Math.max(max, each[3]), 1);
  const ranks = i => (block === 1 ? `rank ${i}` : `ranks ${i * block}–${Math.min(report.worldSize, (i + 1) * block) - 1}`);
  const ticks = Array.from({length: side}, (_, i) => i).filter(i => i % Math.ceil(side / 8) === 0);
  const extent = side * cell;
  return [
    soft(`Bytes sent point to point; the strongest colour is ${size(most)}. Point at a cell for its figures.`
      + (block > 1 ? ` A cell is ${block} × ${block} ranks.` : '')),
    svg('svg', {class: 'matrix', viewBox: `0 0 520 ${margin + extent}`, role: 'img', 'aria-label': 'Traffic matrix'},
      svg('text', {x: margin + extent / 2, y: 24, 'text-anchor': 'middle'}, 'receiver'),
      svg('text', {transform: `translate(12 ${margin + extent / 2}) rotate(-90)`, 'text-anchor': 'middle'}, 'sender'),
      svg('rect', {class: 'lane', x: margin, y: margin, width: extent, height: extent}),
      ticks.map(i => [
        svg('text', {x: margin + (i + 0.5) * cell, y: margin - 8, 'text-anchor': 'middle'}, `${i * block}`),
        svg('text', {x: margin - 8, y: margin + (i + 0.5) * cell + 4, 'text-anchor': 'end'}, `${i * block}`),
      ]),
      cells.map(([from, to, count, bytes]) => svg('rect',
        {class: 'call', x: margin + to * cell, y: margin + from * cell, width: cell, height: cell,
          'fill-opacity': 0.2 + 0.8 * Math.sqrt(bytes / most)},
        svg('title', {}, `${ranks(from)} to ${ranks(to)}: ${size(bytes)} in ${number(count)} messages`)))),
  ];
}

function table(rows, columns) {
  if (!rows.length) return null;
  return html('div', {class: 'scroll', tabindex: 0}, html('table', {},
    html('tr', {}, Object.keys(columns).map(name => html('th', {}, name))),
    rows.map(row => html('tr', {}, Object.values(columns).map(value => html('td', {}, `${value(row)}`))))));
}

const setting = {At: row => `${row.at.toFixed(4)} s`, Communicator: row => row.communicator};
const envelope = {...setting, From: row => row.from, To: row => row.to, Tag: row => row.tag, Size: row => size(row.bytes)};
const count = report.findings.length;

document.querySelector('main').replaceChildren(...[
  html('h1', {}, count ? `Gangway found ${count} ${count === 1 ? 'problem' : 'problems'}` : 'No delay stands out'),
  soft(data.overview),
  report.notes.map(note => soft(`Note: ${note}`)),
  report.findings.map(finding),
  section('The whole run', timeline(data.whole, null),
    report.minor.length ? soft(`The largest delay that raised no alarm: ${report.minor[0].summary}`) : null),
  section('Traffic', matrix(data.matrix)),
  section('Slowest messages', soft(data.messageTotals), table(report.messages, {
    ...envelope,
    'Wait for sender': row => time(row.waitSeconds),
    Transfer: row => time(row.transferSeconds),
    Times: row => (row.measured ? 'measured' : 'estimated'),
    Unexpected: row => (row.unexpected ? 'yes' : ''),
  })),
  report.neverReceived.length ? section('Never received', table(report.neverReceived, {
    ...envelope, Count: row => row.count, 'Receiver asked for tag': row => row.wantedTag ?? '',
  })) : [],
  report.collectives.length ? section('Slowest collectives',
    soft(`${number(report.totals.collectives)} in all. Each is split as the rank that spent longest in it saw it.`),
    table(report.collectives, {
      ...setting,
      Function: row => row.function,
      Rank: row => row.rank,
      Wait: row => time(row.waitSeconds),
      'For rank': row => row.lastRank,
      Tracer: row => time(row.tracingSeconds),
      'Pending traffic': row => time(row.pendingSeconds),
      Itself: row => time(row.ownSeconds),
    })) : [],
].flat());
