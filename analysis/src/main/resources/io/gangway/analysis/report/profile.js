// Adds the profile, the comparison and each finding's saving to the page. Texts stay text nodes.
(() => {
  const {profile, comparison, findings} = JSON.parse(document.getElementById('data').textContent).report;
  const MOST_ROWS = 100;

  function make(tag, style, ...children) {
    const node = document.createElement(tag);
    if (style) node.className = style;
    node.append(...children.flat(2).filter(child => child !== null));
    return node;
  }
  const count = value => value.toLocaleString('en');
  const percent = part => `${Math.round(100 * part)}%`;
  const bytes = value => (value < 1e6 ? `${count(value)} B` : `${count(Math.round(value / 1e5) / 10)} MB`);
  function span(seconds) {
    if (seconds === 0) return '0';
    const size = Math.abs(seconds);
    const [factor, unit] = size >= 1 ? [1, 's'] : size >= 1e-3 ? [1e3, 'ms'] : [1e6, 'µs'];
    return `${Number((seconds * factor).toPrecision(3))} ${unit}`;
  }

  // A column is its heading, its cell, and 'text' if that reads from the left.
  function grid(title, rows, columns) {
    if (!rows.length) return null;
    const box = make('div', 'scroll', make('table', '',
      make('tr', '', columns.map(([heading, , style]) => make('th', style, heading))),
      rows.map(row => make('tr', '', columns.map(([, cell, style]) => make('td', style, cell(row)))))));
    box.tabIndex = 0;
    return [make('h3', '', title), box,
      rows.length === MOST_ROWS ? make('p', 'soft', `The page has room for ${MOST_ROWS} rows; gangway explain --all lists every one.`) : null];
  }

  const FIGURES = {
    loadBalance: 'Load balance', communicationEfficiency: 'Communication efficiency', parallelEfficiency: 'Parallel efficiency',
  };
  const PARTS = Object.entries({
    computeSeconds: 'Computing', waitSeconds: 'Waiting', transferSeconds: 'Transferring', gcSeconds: 'Collector',
  });

  const parts = rank => make('div', 'parts', PARTS.map(([key], i) => {
    const part = make('span', `part-${i}`);
    part.style.width = `${100 * rank[key] / (profile.seconds || 1)}%`;
    return part;
  }));

  function profileSection() {
    return make('section', 'profile', make('h2', '', 'Where the time went'),
      make('p', '', `The ranks spent ${percent(profile.mpiShare)} of ${span(profile.seconds)} in MPI.`),
      make('div', 'efficiencies', Object.entries(FIGURES).map(([key, title]) =>
        make('div', '', title, make('b', '', percent(profile[key])), make('p', 'soft', profile.meanings[key])))),
      grid('By rank', profile.ranks, [
        ['Rank', row => row.rank],
        ...PARTS.map(([key, title], i) => [[make('i', `part-${i}`), title], row => span(row[key])]),
        ['', parts],
      ]),
      grid('By line, over all ranks', profile.sites, [
        ['Function', row => row.function, 'text'],
        ['Line', row => row.site ?? '', 'text'],
        ['Calls', row => (row.doubtful ? '~' : '') + count(row.calls)],
        ['Bytes', row => bytes(row.bytes)],
        ['Time', row => span(row.seconds)],
        ['Waiting', row => span(row.waitSeconds)],
      ]),
      grid('By region, over all ranks', profile.regions, [
        ['Region', row => row.name, 'text'],
        ['Entered', row => count(row.calls)],
        ['Time', row => span(row.seconds)],
        ['In MPI', row => span(row.mpiSeconds)],
      ]));
  }

  function comparisonSection() {
    const of = side => (side ? span(side.seconds) : 'none');
    const change = row => (row.after?.seconds ?? 0) - (row.before?.seconds ?? 0);
    const times = [
      ['Before', row => of(row.before)],
      ['Now', row => of(row.after)],
      ['Change', row => (change(row) > 0 ? '+' : '') + span(change(row))],
    ];
    return make('section', 'profile', make('h2', '', 'Compared with the other run'), make('p', '', comparison.summary),
      grid('Efficiency', Object.keys(FIGURES), [
        ['', key => FIGURES[key], 'text'],
        ['Before', key => percent(comparison.before[key])],
        ['Now', key => percent(comparison.after[key])],
      ]),
      grid('Findings', comparison.findings, [['Kind', row => row.kind, 'text'], ...times]),
      grid('By line', comparison.sites, [
        ['Function', row => row.function, 'text'],
        ['Line', row => (row.after ?? row.before)?.site ?? '', 'text'],
        ['Calls before', row => count(row.before?.count ?? 0)],
        ['Calls now', row => count(row.after?.count ?? 0)],
        ...times,
      ]),
      grid('By region', comparison.regions, [['Region', row => row.name, 'text'], ...times]));
  }

  document.querySelectorAll('details.finding > dl').forEach((list, i) => {
    const {methods, savingSeconds} = findings[i];
    if (methods.length) {
      list.append(make('dt', '', 'Methods'),
        make('dd', '', methods.map(method => `${method.name} (${span(method.seconds)})`).join(', ')));
    }
    if (savingSeconds) list.append(make('dt', '', 'Would save'), make('dd', '', `about ${span(savingSeconds)}`));
  });
  const main = document.querySelector('main');
  const firstSection = main.querySelector(':scope > section');
  if (comparison) main.insertBefore(comparisonSection(), firstSection);
  if (profile) main.insertBefore(profileSection(), firstSection);
})();
