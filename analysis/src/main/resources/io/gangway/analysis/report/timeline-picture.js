
// Draws a view: some lanes, from the row `top` on, over a stretch of time.
class TimelinePicture {
  static LEFT = 84;
  static RIGHT = 8;
  static AXIS = 24;
  static REGION = 13;
  // With more messages in view than this, only the slowest few are drawn.
  static ARROWS = 400;
  static FEW_ARROWS = 40;
  static COLOURS = ['ink', 'soft', 'line', 'card', 'lane', 'call', 'wait', 'blocked', 'gc', 'tracer', 'engine', 'fault'];

  static roomyPitch(data) {
    return 42 + TimelinePicture.REGION * data.depths;
  }

  // Sizes a canvas for the screen's pixels, and returns its context, cleared.
  static context(canvas) {
    const scale = window.devicePixelRatio;
    [canvas.width, canvas.height] = [canvas.clientWidth * scale, canvas.clientHeight * scale];
    const pen = canvas.getContext('2d');
    pen.scale(scale, scale);
    pen.font = '12px system-ui, sans-serif';
    pen.textBaseline = 'middle';
    return pen;
  }

  static palette(element) {
    const style = getComputedStyle(element);
    const pen = document.createElement('canvas').getContext('2d');
    return Object.fromEntries(TimelinePicture.COLOURS.map(name => {
      pen.fillStyle = style.getPropertyValue(`--${name}`);
      return [name, pen.fillStyle];
    }));
  }

  constructor(canvas, data, lanes, view, faults) {
    Object.assign(this, {data, lanes, view, faults});
    this.colours = TimelinePicture.palette(canvas);
    this.pen = TimelinePicture.context(canvas);
    this.width = Math.max(1, canvas.clientWidth - TimelinePicture.LEFT - TimelinePicture.RIGHT);
    this.height = canvas.clientHeight - TimelinePicture.AXIS;
    this.pitch = this.height / view.rows;
    this.scale = this.width / (view.until - view.from);
    this.firstRow = Math.floor(view.top);
    this.shown = lanes.slice(this.firstRow, Math.ceil(view.top + view.rows));
    this.rowOf = new Int32Array(data.lanes.length).fill(-1);
    lanes.forEach((lane, row) => { this.rowOf[lane.id] = row; });
    // Within a row: the strips of the regions, the band of the calls, and room for arrows.
    const shrink = Math.min(1, this.pitch / TimelinePicture.roomyPitch(data));
    this.strip = this.pitch < 12 ? 0 : TimelinePicture.REGION * shrink;
    this.bandTop = this.pitch < 12 ? 0 : this.strip * data.depths + 4 * shrink;
    this.band = this.pitch < 12 ? this.pitch - (this.pitch >= 4 ? 1 : 0) : 24 * shrink + 6 * (1 - shrink);
    this.#findArrows();
  }

  x(at) {
    return TimelinePicture.LEFT + (at - this.view.from) * this.scale;
  }

  timeAt(x) {
    return this.view.from + (x - TimelinePicture.LEFT) / this.scale;
  }

  // Returns the top of a lane's band.
  y(lane) {
    return TimelinePicture.AXIS + (this.rowOf[lane.id] - this.view.top) * this.pitch + this.bandTop;
  }

  rowAt(y) {
    return this.view.top + (y - TimelinePicture.AXIS) / this.pitch;
  }

  // Returns the left edge and the width of a stretch, cut to the view and at least so wide.
  extent(from, until, least) {
    const left = this.x(Math.max(from, this.view.from));
    return [left, Math.max(least, this.x(Math.min(until, this.view.until)) - left)];
  }

  ends(message) {
    const down = Math.sign(this.rowOf[message.to.id] - this.rowOf[message.from.id]);
    const [leaves, enters] = down ? [0.5 + 0.4 * down, 0.5 - 0.4 * down] : [0.1, 0.9];
    return [
      this.x(message.sent), this.y(message.from) + leaves * this.band,
      this.x(message.arrived), this.y(message.to) + enters * this.band,
    ];
  }

  #findArrows() {
    const {from, to, sent, flight} = this.data.columns;
    const inView = row => row >= this.firstRow && row < this.firstRow + this.shown.length;
    const found = [];
    this.messages = 0;
    for (const i of this.data.slowestFirst) {
      if (sent[i] > this.view.until || sent[i] + flight[i] < this.view.from) continue;
      const sender = this.rowOf[from[i]];
      const receiver = this.rowOf[to[i]];
      if (sender >= 0 && receiver >= 0 && (inView(sender) || inView(receiver))
          && this.messages++ < TimelinePicture.ARROWS) found.push(i);
    }
    const most = this.pitch < 6 ? 0 : this.messages > found.length ? TimelinePicture.FEW_ARROWS : found.length;
    this.arrows = found.slice(0, most).map(i => this.data.message(i));
  }

  draw() {
    this.#axis();
    this.#clipped(0, () => this.#labels());
    this.#clipped(TimelinePicture.LEFT, () => {
      this.#bands();
      if (this.band >= 4) this.shown.forEach(lane => this.#details(lane));
      this.faults.forEach(fault => this.#fault(fault));
      this.arrows.forEach(message => this.#arrow(this.pen, message, false));
    });
    return this;
  }

  // Marks what is pointed at, on the canvas that lies over the picture.
  highlight(pen, {lane, bar, messages}) {
    pen.save();
    pen.beginPath();
    pen.rect(TimelinePicture.LEFT, TimelinePicture.AXIS, this.width, this.height);
    pen.clip();
    if (bar) {
      const [x, width] = this.extent(bar.begin, bar.end, 2);
      const [y, height] = bar.style.startsWith('region') ? this.#stripOf(lane, bar.style) : [this.y(lane), this.band];
      pen.strokeStyle = this.colours.ink;
      pen.lineWidth = 1.5;
      pen.strokeRect(x, y, width, height);
    }
    messages.filter(message => this.rowOf[message.from.id] >= 0 && this.rowOf[message.to.id] >= 0)
      .forEach(message => this.#arrow(pen, message, true));
    pen.restore();
  }

  #clipped(left, action) {
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(left, TimelinePicture.AXIS, TimelinePicture.LEFT + this.width - left, this.height);
    this.pen.clip();
    action();
    this.pen.restore();
  }

  #axis() {
    const {pen, view} = this;
    const rough = 110 / this.scale;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = Math.max(1, power * [1, 2, 5, 10].find(factor => factor * power >= 0.8 * rough));
    const digits = Math.max(0, 9 - Math.floor(Math.log10(step)));
    pen.textAlign = 'center';
    for (let tick = Math.ceil(view.from / step); tick * step <= view.until; tick++) {
      const x = this.x(tick * step);
      const label = `${(tick * step / 1e9).toFixed(digits)} s`;
      pen.fillStyle = this.colours.line;
      pen.fillRect(Math.round(x), TimelinePicture.AXIS - 5, 1, this.height + 5);
      pen.fillStyle = this.colours.soft;
      if (x + pen.measureText(label).width / 2 < pen.canvas.clientWidth) pen.fillText(label, x, 10);
    }
  }

  #labels() {
    const {pen} = this;
    const every = [1, 2, 5, 10, 20, 50, 100, 200, 500].find(count => count * this.pitch >= 15) ?? 1000;
    pen.textAlign = 'right';
    this.shown.filter(lane => this.rowOf[lane.id] % every === 0).forEach(lane => {
      const guilty = lane.main && this.faults.some(fault => fault.rank === lane.rank);
      pen.fillStyle = guilty ? this.colours.fault : this.colours.soft;
      pen.font = `${guilty ? 'bold 12px' : lane.main ? '12px' : 'italic 11px'} system-ui, sans-serif`;
      const label = lane.main || every > 1 ? `rank ${lane.rank}` : lane.thread;
      const y = this.y(lane) + this.band / 2;
      pen.fillText(this.#fitted(label, TimelinePicture.LEFT - 10), TimelinePicture.LEFT - 8,
        every > 1 ? Math.min(Math.max(y, TimelinePicture.AXIS + 6), TimelinePicture.AXIS + this.height - 6) : y);
    });
  }

  // Returns, for each pixel of the whole run, the share of the ranks that were in some styles.
  sharesOfRun() {
    const lanes = this.lanes.filter(lane => lane.main);
    return Object.fromEntries(['call', 'wait', 'blocked'].map(style => {
      const cover = new Float32Array(this.width);
      lanes.forEach(lane => this.#cover(lane.tracks[style], cover, {from: 0, until: this.data.length}, false));
      return [style, cover.map(sum => Math.min(1, sum / lanes.length))];
    }));
  }

  // Adds how much of each pixel a track fills. If `stressed`, short bars show more, the fewer they are.
  #cover(track, cover, view, stressed) {
    if (!track) return;
    const {width} = this;
    const scale = width / (view.until - view.from);
    const {share, count} = this.data.columns;
    const [first, last] = track.within(view.from, view.until);
    let calls = 0;
    for (let i = first; stressed && i < last && calls < width; i++) calls += count[track.rows[i]];
    const faintest = stressed && calls < width ? Math.min(1, width / 16 / calls) : 0;
    for (let i = first; i < last; i++) {
      const left = Math.max(0, (track.begins[i] - view.from) * scale);
      const right = Math.min(width, (track.ends[i] - view.from) * scale);
      if (right < left) continue;
      const filled = share[track.rows[i]] / TimelineData.WHOLE_SHARE;
      if (right - left < faintest) {
        cover[Math.floor(left)] = Math.max(faintest, cover[Math.floor(left)] + filled * (right - left));
        continue;
      }
      for (let x = Math.floor(left); x < right; x++) cover[x] += filled * (Math.min(right, x + 1) - Math.max(left, x));
    }
  }

  // Each pixel mixes the colours of what happened in it, so that any number of bars can be drawn.
  #bands() {
    const {pen, width, shown} = this;
    const styles = ['call', 'wait', 'blocked', 'tracer', 'gc'];
    const [own, call, wait, blocked, tracer, gc] = ['lane', ...styles]
      .map(name => [1, 3, 5].map(at => parseInt(this.colours[name].slice(at, at + 2), 16)));
    const covers = styles.map(() => new Float32Array(width + 1));
    const [inCall, inWait, inBlocked, inTracer, inGc] = covers;
    const pixels = new Uint8ClampedArray(4 * width * shown.length);
    shown.forEach((lane, row) => {
      styles.forEach((style, i) => this.#cover(lane.tracks[style], covers[i].fill(0), this.view, style === 'call'));
      const first = Math.max(0, Math.floor((lane.from - this.view.from) * this.scale));
      const last = Math.min(width, Math.ceil((lane.until - this.view.from) * this.scale));
      for (let x = first, at = 4 * (row * width + first); x < last; x++, at += 4) {
        const waiting = Math.min(1, inWait[x]);
        const calling = Math.max(0, Math.min(1, inCall[x]) - waiting);
        const rare = inBlocked[x] + inTracer[x] + inGc[x] > 0;
        for (let c = 0; c < 3; c++) {
          let value = own[c] + (call[c] - own[c]) * calling + (wait[c] - own[c]) * waiting;
          if (rare) {
            value += (blocked[c] - value) * Math.min(1, inBlocked[x]);
            value += (tracer[c] - value) * Math.min(1, inTracer[x]);
            value += (gc[c] - value) * Math.min(1, inGc[x]);
          }
          pixels[at + c] = value;
        }
        pixels[at + 3] = 255;
      }
    });
    const rows = Object.assign(document.createElement('canvas'), {width, height: shown.length});
    rows.getContext('2d').putImageData(new ImageData(pixels, width), 0, 0);
    pen.imageSmoothingEnabled = this.pitch < 1;
    pen.imageSmoothingQuality = 'high';
    if (this.pitch < 4) {
      pen.drawImage(rows, TimelinePicture.LEFT, this.y(shown[0]), width, shown.length * this.pitch);
    } else {
      shown.forEach((lane, row) =>
        pen.drawImage(rows, 0, row, width, 1, TimelinePicture.LEFT, Math.round(this.y(lane)), width, Math.round(this.band)));
    }
  }

  // Calls back for each bar in view, but for only one of those that end in the same pixel.
  #each(track, least, action) {
    if (!track) return;
    const [first, last] = track.within(this.view.from, this.view.until);
    for (let i = first, drawn = -1; i < last; i++) {
      if ((track.ends[i] - track.begins[i]) * this.scale < least || track.ends[i] < this.view.from) continue;
      const [x, width] = this.extent(track.begins[i], track.ends[i], 1);
      if (width < least || (width <= 1 && Math.floor(x) === drawn)) continue;
      drawn = Math.floor(x);
      action(this.data.bar(track, i), x, width);
    }
  }

  #stripOf(lane, style) {
    return [this.y(lane) - 1 - this.strip * (this.data.depths - Number(style.at(-1))), this.strip - 1];
  }

  #details(lane) {
    const {pen, band} = this;
    const y = Math.round(this.y(lane));
    pen.textAlign = 'left';
    for (let depth = 0; this.strip && depth < this.data.depths; depth++) {
      const [top, height] = this.#stripOf(lane, `region${depth}`);
      pen.font = '10px system-ui, sans-serif';
      this.#each(lane.tracks[`region${depth}`], 0, (bar, x, width) => {
        // Steps of the golden angle keep the hues of any few names apart.
        pen.fillStyle = `hsl(${bar.nameId * 137.5} 35% 55% / ${0.15 + 0.25 * bar.share})`;
        pen.fillRect(x, top, width > 4 ? width - 1 : width, height);
        if (height >= 10 && bar.count === 1) this.#caption(bar.name, x, top + height / 2 + 0.5, width, this.colours.ink);
      });
    }
    pen.font = '12px system-ui, sans-serif';
    pen.fillStyle = this.colours.engine;
    this.#each(lane.tracks.engine, 0, (bar, x, width) => {
      pen.globalAlpha = 0.3 + 0.7 * bar.share;
      pen.fillRect(x, y + band + 1, width, Math.min(3, this.pitch - band - 1));
    });
    pen.globalAlpha = 1;
    for (const style of ['call', 'blocked', 'tracer', 'gc']) {
      this.#each(lane.tracks[style], 6, (bar, x, width) => {
        if (bar.count > 1) {
          this.#stripes(x, y, width);
          return;
        }
        pen.fillStyle = this.colours.card;
        if (bar.begin > this.view.from && bar.share > 0.9) pen.fillRect(x, y, 0.5, band);
        if (band >= 13 && width > 36 && bar.share > 0.6) this.#captionOf(lane, bar, x, y + band / 2 + 0.5, width);
      });
    }
  }

  #captionOf(lane, bar, x, y, width) {
    const at = this.timeAt(x + Math.min(width / 2, 30));
    const wait = bar.style === 'call' ? this.data.barAt(lane.tracks.wait, at, 0) : null;
    const pause = bar.style === 'gc' ? null : this.data.barAt(lane.tracks.gc, at, 0);
    if (pause?.share > 0.6) return;
    const parts = [
      bar.name,
      bar.style === 'blocked' ? 'never returned' : '',
      wait?.count === 1 && wait.amount !== lane.rank ? `waits for rank ${wait.amount}` : '',
      bar.line.match(/\(([^()]*)\)$/)?.[1] ?? '',
    ].filter(part => part);
    while (parts.length > 1 && this.pen.measureText(parts.join(' · ')).width > width - 10) parts.pop();
    this.#caption(parts.join(' · '), x, y, width, wait?.share > 0.5 ? '#2b1d05' : '#fff');
  }

  #caption(text, x, y, width, colour) {
    const fitted = width < 30 ? '' : this.#fitted(text, width - 10);
    this.pen.fillStyle = colour;
    if (fitted === text || fitted.length > 6) this.pen.fillText(fitted, x + 5, y);
  }

  #fitted(text, room) {
    const width = this.pen.measureText(text).width;
    return width <= room ? text : `${text.slice(0, Math.max(0, Math.floor(text.length * room / width) - 2))}…`;
  }

  #stripes(x, y, width) {
    if (!this.pattern) {
      const tile = Object.assign(document.createElement('canvas'), {width: 6, height: 6}).getContext('2d');
      tile.fillStyle = this.colours.soft;
      tile.globalAlpha = 0.45;
      for (let i = 0; i < 6; i++) tile.fillRect(i, 5 - i, 1, 1);
      this.pattern = this.pen.createPattern(tile.canvas, 'repeat');
    }
    this.pen.fillStyle = this.pattern;
    this.pen.fillRect(x, y, width, this.band);
  }

  #fault({rank, from, until}) {
    const lane = this.shown.find(each => each.rank === rank);
    if (!lane || until < this.view.from || from > this.view.until) return;
    const left = Math.max(0, this.x(from));
    const right = Math.min(this.pen.canvas.clientWidth, this.x(until));
    this.pen.strokeStyle = this.colours.fault;
    this.pen.lineWidth = 2;
    this.pen.strokeRect(left, Math.round(this.y(lane)) - 1, Math.max(2, right - left), Math.max(2, Math.round(this.band)) + 2);
  }

  #arrow(pen, message, bold) {
    const [x1, y1, x2, y2] = this.ends(message);
    const angle = Math.atan2(y2 - y1, x2 - x1);
    const head = Math.min(bold ? 8 : 6, this.pitch / 2);
    const lost = message.fate !== 'delivered';
    // Far into a zoom an end lies further off than a canvas can count.
    const edge = x => Math.min(Math.max(x, -50), pen.canvas.clientWidth + 50);
    const cut = (x, y) => [edge(x), edge(x) === x ? y : y1 + (y2 - y1) * (edge(x) - x1) / (x2 - x1)];
    pen.save();
    pen.strokeStyle = pen.fillStyle = lost ? this.colours.fault : this.colours.ink;
    pen.globalAlpha = bold || lost ? 1 : this.arrows.length > 100 ? 0.4 : 0.7;
    pen.lineWidth = bold ? 2 : lost ? 1.5 : 1;
    pen.setLineDash(lost ? [4, 3] : []);
    pen.beginPath();
    pen.moveTo(...cut(x1, y1));
    pen.lineTo(...cut(x2, y2));
    pen.stroke();
    pen.beginPath();
    pen.moveTo(x2, y2);
    [-0.45, 0.45].forEach(turn => pen.lineTo(x2 - head * Math.cos(angle + turn), y2 - head * Math.sin(angle + turn)));
    pen.fill();
    pen.restore();
  }
}
