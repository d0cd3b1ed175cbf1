
// Finds what lies under the pointer in a picture, and puts it into words.
class TimelineTips {
  static LISTED_MESSAGES = 4;

  static length(nanos) {
    return nanos < 1000 ? `${Math.round(nanos)} ns` : time(nanos / 1e9);
  }

  constructor(picture) {
    this.picture = picture;
    this.data = picture.data;
  }

  // Returns the lane, bar and messages to mark and the tip's nodes, or null.
  at(x, y) {
    const {picture, data} = this;
    if (x < TimelinePicture.LEFT || x > TimelinePicture.LEFT + picture.width || y < TimelinePicture.AXIS) return null;
    const lane = picture.lanes[Math.floor(picture.rowAt(y))];
    if (!lane) return null;
    const below = y - picture.y(lane);
    const inBand = picture.pitch < 12 || (below >= 0 && below <= picture.band);
    const message = inBand ? null : this.#arrowNear(x, y);
    if (message) return {lane, bar: null, messages: [message], nodes: this.#message(message)};
    const at = picture.timeAt(x);
    const barOf = (style, pixels) => data.barAt(lane.tracks[style], at, pixels / picture.scale);
    const depth = data.depths - Math.ceil(-below / picture.strip);
    const bar = inBand
      ? barOf('blocked', 2) ?? barOf('call', 2) ?? barOf('tracer', 0) ?? barOf('gc', 1) ?? this.#ownCode(lane, at)
      : barOf(below < 0 ? `region${depth}` : 'engine', 1);
    if (!bar) return null;
    const isCall = bar.style === 'call' || bar.style === 'blocked';
    const messages = isCall && bar.count === 1 ? this.#messagesOf(lane, bar) : [];
    const moment = isCall ? (bar.begin + bar.end) / 2 : at;
    const regions = [0, 1, 2].map(each => data.barAt(lane.tracks[`region${each}`], moment, 0))
      .filter(each => inBand && each?.count === 1);
    const pause = isCall ? barOf('gc', 0) : null;
    const threads = !lane.main || data.lanes[lane.id + 1]?.rank === lane.rank;
    return {lane, bar, messages, nodes: [
      isCall ? this.#call(lane, bar, messages) : this.#other(bar),
      pause ? html('p', {}, `Meanwhile the collector (${pause.name}) stopped the program.`) : null,
      regions.length ? html('p', {}, `In region ${regions.map(each => `“${each.name}”`).join(' › ')}`) : null,
      soft(`Rank ${lane.rank}${threads ? `, ${lane.thread}` : ''}, from ${(bar.begin / 1e9).toFixed(6)} s`),
    ]};
  }

  #arrowNear(x, y) {
    let [nearest, least] = [null, 4];
    for (const message of this.picture.arrows) {
      const [x1, y1, x2, y2] = this.picture.ends(message);
      const along = Math.max(0, Math.min(1, ((x - x1) * (x2 - x1) + (y - y1) * (y2 - y1)) / ((x2 - x1) ** 2 + (y2 - y1) ** 2)));
      const distance = Math.hypot(x - x1 - along * (x2 - x1), y - y1 - along * (y2 - y1));
      if (distance < least) [nearest, least] = [message, distance];
    }
    return nearest;
  }

  // The stretch between two calls, as a bar.
  #ownCode(lane, at) {
    if (at < lane.from || at > lane.until) return null;
    let [before, after] = [null, null];
    for (const track of [lane.tracks.call, lane.tracks.blocked].filter(each => each)) {
      const next = track.within(at, at)[1];
      if (next > 0 && !(before?.end > track.ends[next - 1])) before = this.data.bar(track, next - 1);
      if (next < track.rows.length && !(after?.begin < track.begins[next])) after = this.data.bar(track, next);
    }
    return {style: 'own', count: 1, begin: before?.end ?? lane.from, end: after?.begin ?? lane.until, before, after};
  }

  #messagesOf(lane, bar) {
    const {from, to, sent, flight, early, fate} = this.data.columns;
    // The end of one call may be the beginning of the next.
    const posts = at => at >= bar.begin && (at < bar.end || at === bar.begin);
    const completes = at => at <= bar.end && at > bar.begin;
    const found = [];
    for (let i = 0; i < sent.length && found.length < TimelinePicture.ARROWS; i++) {
      const receives = to[i] === lane.id && TimelineData.FATES[fate[i]] !== 'never received'
        && (posts(sent[i] - early[i]) || (!fate[i] && completes(sent[i] + flight[i])));
      if (receives || (from[i] === lane.id && posts(sent[i]))) found.push(this.data.message(i));
    }
    return found;
  }

  #title(name, nanos) {
    return html('p', {class: 'title'}, html('b', {}, name), html('span', {}, TimelineTips.length(nanos)));
  }

  #code(before, line) {
    return html('p', {}, before, line ? html('code', {}, line) : null);
  }

  #call(lane, bar, messages) {
    const waits = this.#waits(lane, bar);
    if (bar.count > 1) {
      return [
        this.#title(`${number(bar.count)} calls, summed`, bar.end - bar.begin),
        html('p', {}, `${Math.round(100 * bar.share)}% of this stretch was in MPI.`),
        this.#code(`The longest was ${bar.name}${bar.line ? ' at ' : '.'}`, bar.line),
        soft('The page has no room for them one by one.'),
      ];
    }
    const hidden = messages.length - TimelineTips.LISTED_MESSAGES;
    return [
      this.#title(bar.style === 'blocked' ? `${bar.name}, never returned` : bar.name, bar.end - bar.begin),
      bar.line ? this.#code('', bar.line) : this.#linesElsewhere(lane, bar),
      waits.map(wait => html('p', {}, `${TimelineTips.length(wait.end - wait.begin)} `
        + (wait.amount === lane.rank ? `of ${wait.name}` : `waiting for rank ${wait.amount} (${wait.name})`))),
      bar.communicator ? html('p', {}, `${bar.amount ? `${size(bar.amount)} on` : 'On'} ${bar.communicator}`) : null,
      messages.slice(0, TimelineTips.LISTED_MESSAGES).map(message => html('p', {}, `${size(message.bytes)} `
        + `${message.from === lane ? `to rank ${message.to.rank}` : `from rank ${message.from.rank}`}, `
        + `tag ${message.tag} on ${message.communicator}${message.fate === 'delivered' ? '' : `, ${message.fate}`}`)),
      hidden > 0 ? soft(`and ${messages.length < TimelinePicture.ARROWS ? '' : 'at least '}${hidden} more`) : null,
    ];
  }

  #waits(lane, bar) {
    const track = lane.tracks.wait;
    const [first, last] = track?.within(bar.begin, bar.end) ?? [0, 0];
    return Array.from({length: Math.max(0, Math.min(last - first, 5))}, (_, i) => this.data.bar(track, first + i))
      .filter(wait => wait.count === 1 && wait.begin >= bar.begin && wait.end <= bar.end);
  }

  // Not every call has its line in the trace, but the rank's other calls of the function may.
  #linesElsewhere(lane, bar) {
    const {name, line} = this.data.columns;
    const lines = new Set();
    for (const row of lane.tracks.call?.rows ?? []) {
      if (name[row] === bar.nameId && line[row] && lines.add(this.data.texts[line[row]]).size === 3) break;
    }
    return [
      soft(`The trace has no line for this call.${lines.size ? ' Others like it came from:' : ''}`),
      [...lines].map(each => this.#code('', each)),
    ];
  }

  #other(bar) {
    const length = bar.end - bar.begin;
    if (bar.style === 'own') {
      const beside = (word, call) =>
        (call?.count === 1 ? this.#code(`${word} ${call.name}${call.line ? ' at ' : ''}`, call.line) : null);
      return [this.#title('Own code', length), beside('After', bar.before), beside('Before', bar.after)];
    }
    if (bar.style === 'engine') {
      return [this.#title(bar.name, length), html('p', {}, 'MPI was driven now and then, while the program went on.')];
    }
    const kind = {gc: 'Collector pause', tracer: 'Tracer pause'}[bar.style] ?? 'Region';
    if (bar.count > 1) {
      return [
        this.#title(`${number(bar.count)} ${kind.toLowerCase()}s, summed`, length),
        html('p', {}, `They fill ${Math.round(100 * bar.share)}% of this stretch. The longest was “${bar.name}”.`),
      ];
    }
    return bar.style === 'gc'
      ? [this.#title(`${kind}: ${bar.name}`, bar.amount), html('p', {}, `Somewhere within these ${TimelineTips.length(length)}.`)]
      : this.#title(`${kind}: ${bar.name}`, length);
  }

  #message(message) {
    const {from, to, sent, arrived, early, fate} = message;
    const callAt = (lane, at) => this.data.barAt(lane.tracks.call, at, 0) ?? this.data.barAt(lane.tracks.blocked, at, 0);
    const end = (word, call) => (call?.count === 1 ? this.#code(`${word} ${call.name}${call.line ? ' at ' : ''}`, call.line) : null);
    const name = `Rank ${from.rank} to rank ${to.rank}`;
    return [
      fate === 'delivered' ? this.#title(name, arrived - sent) : html('p', {}, html('b', {}, `${name}, ${fate}`)),
      html('p', {}, `${size(message.bytes)}, tag ${message.tag} on ${message.communicator}`),
      end('Sent by', callAt(from, sent + 0.5)),
      fate === 'delivered' ? end('Received in', callAt(to, arrived - 0.5)) : null,
      early ? html('p', {}, `The receive was posted ${TimelineTips.length(Math.abs(early))} ${early > 0 ? 'before' : 'after'} the send.`) : null,
      soft(`Sent at ${(sent / 1e9).toFixed(6)} s`),
    ];
  }
}
