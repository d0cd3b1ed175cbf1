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

function finding(found, index) {
  const row = (name, value) => [html('dt', {}, name), html('dd', {}, value)];
  const where = [found.site, found.region === null ? null : `region “${found.region}”`, `${found.at.toFixed(3)} s into the trace`];
  return html('details', index < 3 ? {class: 'finding', open: ''} : {class: 'finding'},
    html('summary', {}, `${index + 1}. Rank ${found.rank}: ${found.kind}`,
      html('span', {class: 'badge'}, `reason: ${found.reason}`),
      html('span', {class: 'cost'}, found.seconds ? time(found.seconds) : '')),
    html('p', {}, found.summary),
    TimelineElement.of(data.timeline, index),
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
  section('The whole run', TimelineElement.of(data.timeline),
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
