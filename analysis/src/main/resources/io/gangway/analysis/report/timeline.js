
// A timeline with its controls. It holds the view, and leaves drawing and tips to their classes.
class TimelineElement extends HTMLElement {
  static MAX_HEIGHT = 600;
  static SHORTEST_VIEW = 200;
  static LEGEND = {
    call: 'in MPI', wait: 'waiting', blocked: 'never returned', gc: 'collector pause', tracer: 'tracer',
    engine: 'progress engine', region0: 'region',
  };

  #drag = null;
  #pointer = null;
  #frame = 0;
  // The plain wheel scrolls the page, unless the reader has clicked here and not left since.
  #engaged = false;

  // Returns a timeline of the whole run, or of the finding with this index.
  static of(source, index = null) {
    if (source === null) {
      return index === null
        ? soft('This trace holds no single calls, so there is no timeline. A profile alone has only totals.') : null;
    }
    if (index !== null && index >= source.findings.length) return null;
    const element = new TimelineElement();
    TimelineData.load(source).then(data => element.#build(data, index === null ? null : data.findings[index]))
      .catch(error => element.replaceChildren(soft(`This browser cannot draw the timeline: ${error}`)));
    return element;
  }

  #build(data, finding) {
    this.data = data;
    this.faults = (finding ? [finding] : data.findings).filter(each => each.delay);
    this.lanes = finding ? data.lanes.filter(lane => finding.ranks.includes(lane.rank)) : data.lanes;
    if (!this.lanes.length) return;
    this.home = {top: 0, rows: this.lanes.length, ...(finding ? this.#around(finding) : {from: 0, until: data.length})};
    const roomy = TimelinePicture.roomyPitch(data);
    const height = Math.min(TimelineElement.MAX_HEIGHT, this.lanes.length * roomy);
    this.fewestRows = height / roomy;
    this.map = html('canvas', {class: 'map', title: 'The whole run. Drag to choose a stretch.'});
    this.canvas = html('canvas', {});
    this.marks = html('canvas', {});
    this.tip = html('div', {class: 'tip', role: 'tooltip', hidden: ''});
    this.status = html('span', {class: 'status soft'});
    this.stage = html('div', {
      class: 'stage', tabindex: 0, role: 'application', style: `height: ${TimelinePicture.AXIS + height}px`,
      'aria-label': 'Timeline of the ranks. Plus and minus zoom, the arrow keys pan, and 0 resets.',
    }, this.canvas, this.marks);
    fill(this, {}, [this.#toolbar(finding), this.map, this.stage, this.#legend(), this.#notes(finding), this.tip]);
    this.#listen();
    this.show(this.home);
    new ResizeObserver(() => this.#draw()).observe(this.stage);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.#draw());
  }

  #around({from, until}) {
    const margin = (until - from) / 4 || this.data.length / 20;
    return {from: Math.max(0, from - margin), until: Math.min(this.data.length, until + margin)};
  }

  #button(label, title, action) {
    return Object.assign(html('button', {type: 'button', title}, label), {onclick: action});
  }

  #toolbar(finding) {
    const crowded = this.fewestRows < this.lanes.length;
    const rank = html('input', {type: 'number', min: 0, placeholder: 'go to rank', 'aria-label': 'Go to rank'});
    rank.onchange = () => rank.value && this.show(this.#rowsRound(Number(rank.value)));
    return html('div', {class: 'tools'},
      this.#button('+', 'Zoom in (+)', () => this.#zoom(0.5)),
      this.#button('−', 'Zoom out (-)', () => this.#zoom(2)),
      this.#button('Reset', 'Back to the first view (0)', () => this.show(this.home)),
      crowded ? [
        this.#button('Fewer ranks', 'Make the rows taller', () => this.#zoomRows(1 / 3)),
        this.#button('More ranks', 'Make the rows flatter', () => this.#zoomRows(3)),
        rank,
      ] : null,
      finding ? null : this.data.findings.slice(0, 3).map((each, i) => this.#button(`Finding ${i + 1}`,
        'Show this finding', () => this.show({...this.#around(each), ...this.#rowsRound(each.rank)}))),
      this.data.closeUps.filter(each => !finding && !each.finding).map(({from, until}) => this.#button('Close-up',
        'Show every call of an ordinary stretch of the run',
        () => this.show({from, until, rows: Math.min(this.view.rows, 2 * this.fewestRows)}))),
      this.status);
  }

  #legend() {
    const entry = (style, name) => html('span', {}, html('i', {class: style}), name);
    return html('div', {class: 'legend soft'},
      entry('lane', 'own code'),
      Object.entries(TimelineElement.LEGEND).filter(([style]) => this.data.styles.has(style)).map(each => entry(...each)),
      this.faults.length ? entry('fault', 'the delay') : null,
      this.data.slowestFirst.length ? html('span', {}, '→ message') : null,
      this.data.closeUps.length ? [entry('summed', 'summed'), entry('close-up', 'close-up, with every call')] : null);
  }

  #notes(finding) {
    const ranks = new Set(this.lanes.map(lane => lane.rank)).size;
    return [
      html('p', {class: 'hint soft'},
        'Drag to pan. To zoom, click and turn the wheel, drag along the time axis, or double-click a bar. Point for details.'),
      finding && ranks < report.tracedRanks ? html('p', {class: 'hint soft'},
        `These are ${ranks} of ${number(report.tracedRanks)} ranks, and the messages among them.`) : null,
      !finding && this.data.lostStart
        ? html('p', {class: 'left-out soft'}, 'The trace kept only the last calls. A rank’s lane begins with the oldest of them.') : null,
      !finding && this.data.leftOut.length ? html('p', {class: 'left-out soft'},
        `The trace is too large for one page. ${this.data.leftOut.join(' ')} The option `,
        html('code', {}, '--otf2'), ' exports every call.') : null,
    ];
  }

  // Changes the view, as far as the trace reaches.
  show(wanted) {
    const {from, until, top, rows} = {...this.view, ...wanted};
    const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
    const length = clamp(until - from, TimelineElement.SHORTEST_VIEW, this.data.length);
    const first = clamp((from + until - length) / 2, 0, this.data.length - length);
    const count = clamp(rows, this.fewestRows, this.lanes.length);
    this.view = {from: first, until: first + length, rows: count, top: clamp(top, 0, this.lanes.length - count)};
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  #rowsRound(rank) {
    const row = this.lanes.findLastIndex(lane => lane.main && lane.rank <= rank);
    const rows = Math.min(this.view.rows, Math.floor(this.fewestRows * 1.5));
    return {rows, top: row - Math.floor(rows / 2)};
  }

  #zoom(factor, at = (this.view.from + this.view.until) / 2) {
    const {from, until} = this.view;
    const possible = Math.max(factor, TimelineElement.SHORTEST_VIEW / (until - from));
    this.show({from: at - (at - from) * possible, until: at + (until - at) * possible});
  }

  #zoomRows(factor, row = this.view.top + this.view.rows / 2) {
    const possible = Math.max(factor, this.fewestRows / this.view.rows);
    this.show({top: row - (row - this.view.top) * possible, rows: this.view.rows * possible});
  }

  #pan(nanos, rows, view = this.view) {
    this.show({from: view.from + nanos, until: view.until + nanos, top: view.top + rows});
  }

  #place(event) {
    const box = this.stage.getBoundingClientRect();
    return {x: event.clientX - box.left, y: event.clientY - box.top};
  }

  #listen() {
    for (const element of [this.stage, this.map]) {
      element.onpointerdown = event => {
        if (event.button !== 0) return;
        const place = this.#place(event);
        const chooses = event.shiftKey || place.y < TimelinePicture.AXIS;
        this.#drag = {...place, view: this.view, mode: element === this.map ? 'map' : chooses ? 'choose' : 'pan'};
        this.#engaged = true;
        element.setPointerCapture(event.pointerId);
      };
      element.onpointermove = event => this.#move(this.#place(event));
      element.onpointerup = event => this.#drop(this.#place(event));
      element.onpointercancel = () => { this.#drag = null; };
    }
    this.stage.onpointerleave = event => {
      this.#engaged = false;
      if (event.pointerType !== 'touch') this.#move(null);
    };
    this.stage.onblur = () => this.#move(null);
    this.stage.ondblclick = event => {
      // Unlike the pointer's events, this one has its place rounded down to whole pixels.
      const {x, y} = this.#pointer ?? this.#place(event);
      const bar = new TimelineTips(this.picture).at(x, y)?.bar;
      const fits = bar && 2 * (bar.end - bar.begin) < this.view.until - this.view.from;
      if (fits) this.show(this.#around({from: bar.begin, until: Math.max(bar.end, bar.begin + 1)}));
      else this.#zoom(0.5, this.picture.timeAt(x));
      if (this.picture.pitch < 12) this.#zoomRows(0, this.picture.rowAt(y));
    };
    this.stage.addEventListener('wheel', event => this.#wheel(event), {passive: false});
    this.stage.onkeydown = event => {
      const [time, rows] = [(this.view.until - this.view.from) / 5, Math.ceil(this.view.rows / 5)];
      const action = {
        '+': () => this.#zoom(0.5), '=': () => this.#zoom(0.5), '-': () => this.#zoom(2), 0: () => this.show(this.home),
        ArrowLeft: () => this.#pan(-time, 0), ArrowRight: () => this.#pan(time, 0),
        ArrowUp: () => this.#pan(0, -rows), ArrowDown: () => this.#pan(0, rows),
      }[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
  }

  #wheel(event) {
    const {x, y} = this.#place(event);
    const pixels = event.deltaMode ? 30 : 1;
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.#pan(event.deltaX * pixels / this.picture.scale, 0);
    } else if (this.#engaged || event.ctrlKey || event.metaKey) {
      // A pinch on a touchpad comes as small steps with the control key.
      const factor = Math.exp(Math.max(-0.5, Math.min(0.5, event.deltaY * pixels * (event.ctrlKey ? 0.01 : 0.003))));
      if (x < TimelinePicture.LEFT) this.#zoomRows(factor, this.picture.rowAt(y));
      else this.#zoom(factor, this.picture.timeAt(x));
    } else {
      return;
    }
    event.preventDefault();
  }

  #mapTime(x) {
    return this.data.length * Math.max(0, Math.min(1, (x - TimelinePicture.LEFT) / this.picture.width));
  }

  #move(place) {
    const drag = this.#drag;
    this.#pointer = place;
    if (place && drag?.mode === 'pan') {
      this.#pan((drag.x - place.x) / this.picture.scale, (drag.y - place.y) / this.picture.pitch, drag.view);
    } else if (place && drag?.mode === 'map' && Math.abs(place.x - drag.x) > 3) {
      this.show({from: this.#mapTime(Math.min(place.x, drag.x)), until: this.#mapTime(Math.max(place.x, drag.x))});
    }
    this.#mark();
  }

  #drop(place) {
    const drag = this.#drag;
    const moved = Math.abs(place.x - drag?.x) > 3;
    this.#drag = null;
    if (drag?.mode === 'choose' && moved) {
      this.show({from: this.picture.timeAt(Math.min(place.x, drag.x)), until: this.picture.timeAt(Math.max(place.x, drag.x))});
    } else if (drag?.mode === 'map' && !moved) {
      this.#pan(this.#mapTime(place.x) - (this.view.from + this.view.until) / 2, 0);
    }
    this.#move(place);
  }

  #draw() {
    this.#frame = 0;
    if (!this.stage.clientWidth) return;
    const picture = new TimelinePicture(this.canvas, this.data, this.lanes, this.view, this.faults);
    this.picture = picture.draw();
    this.#drawMap();
    const {from, until} = this.view;
    const {shown} = picture;
    this.status.textContent = [
      `${TimelineTips.length(until - from)} of ${TimelineTips.length(this.data.length)}`,
      shown.length < this.lanes.length ? `ranks ${shown[0].rank}–${shown.at(-1).rank}` : '',
      this.#messagesDrawn(),
    ].filter(part => part).join(' · ');
    this.#mark();
  }

  #messagesDrawn() {
    const {messages, arrows: {length: drawn}} = this.picture;
    const all = `${number(messages)} ${messages === 1 ? 'message' : 'messages'}`;
    const held = this.data.allMessages
      || this.data.closeUps.some(({from, until}) => from <= this.view.from && this.view.until <= until);
    if (messages && !drawn) return 'show fewer ranks for messages';
    if (!held) return drawn ? `only the slowest ${drawn === 1 ? 'message' : `${drawn} messages`}` : 'messages are left out here';
    if (drawn < messages) return `the slowest ${drawn} of ${all}; zoom in for all`;
    return messages ? all : '';
  }

  // The whole run in small: the share of time in MPI and waiting, the close-ups, the delays and the view.
  #drawMap() {
    const {colours, width} = this.picture;
    const pen = TimelinePicture.context(this.map);
    const height = this.map.clientHeight - 4;
    const box = (colour, from, until, top, tall, least = 2) => {
      pen.fillStyle = colour;
      pen.fillRect(TimelinePicture.LEFT + width * from / this.data.length, top,
        Math.max(least, width * (until - from) / this.data.length), tall);
    };
    box(colours.lane, 0, this.data.length, 0, height);
    if (this.shares?.call.length !== width) this.shares = this.picture.sharesOfRun();
    for (const [style, shares] of Object.entries(this.shares)) {
      pen.fillStyle = colours[style];
      shares.forEach((share, x) => pen.fillRect(TimelinePicture.LEFT + x, height * (1 - share), 1, height * share));
    }
    this.faults.forEach(({from, until}) => box(colours.fault, from, until, 0, 3));
    this.data.closeUps.forEach(({from, until}) => box(colours.engine, from, until, height + 1, 3));
    pen.globalAlpha = 0.6;
    box(colours.card, 0, this.view.from, 0, height, 0);
    box(colours.card, this.view.until, this.data.length, 0, height, 0);
    pen.globalAlpha = 1;
    pen.strokeStyle = pen.fillStyle = colours.soft;
    pen.strokeRect(TimelinePicture.LEFT + width * this.view.from / this.data.length, 0.5,
      Math.max(2, width * (this.view.until - this.view.from) / this.data.length), height - 1);
    pen.textAlign = 'right';
    pen.fillText('whole run', TimelinePicture.LEFT - 8, height / 2);
  }

  // Draws what follows the pointer: the stretch being chosen, or the mark and the tip.
  #mark() {
    if (!this.picture) return;
    const pen = TimelinePicture.context(this.marks);
    const [pointer, drag] = [this.#pointer, this.#drag];
    const found = pointer && !drag ? new TimelineTips(this.picture).at(pointer.x, pointer.y) : null;
    this.stage.style.cursor = drag?.mode === 'pan' ? 'grabbing' : pointer?.y < TimelinePicture.AXIS ? 'col-resize' : '';
    this.tip.hidden = !found;
    if (pointer && drag?.mode === 'choose') {
      pen.fillStyle = this.picture.colours.call;
      pen.globalAlpha = 0.25;
      pen.fillRect(drag.x, 0, pointer.x - drag.x, this.marks.clientHeight);
    }
    if (!found) return;
    this.picture.highlight(pen, found);
    this.tip.replaceChildren();
    fill(this.tip, {style: 'left: 0; top: 0'}, found.nodes);
    const box = this.stage.getBoundingClientRect();
    const beside = (at, length, room) => Math.max(4, at + 16 + length < room ? at + 16 : at - 12 - length);
    const left = beside(box.left + pointer.x, this.tip.offsetWidth, document.documentElement.clientWidth);
    this.tip.style.cssText = `left: ${left}px; top: ${beside(box.top + pointer.y, this.tip.offsetHeight, innerHeight)}px`;
  }
}
customElements.define('gangway-timeline', TimelineElement);
