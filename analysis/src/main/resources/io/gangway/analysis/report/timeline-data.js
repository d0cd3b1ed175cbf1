'use strict';

// The bars of one style in one lane, in order of their beginnings. Times are nanoseconds.
class TimelineTrack {
  constructor(style, rows, columns) {
    this.style = style;
    this.rows = rows;
    this.begins = new Float64Array(rows.length);
    this.ends = new Float64Array(rows.length);
    // The latest end so far, which can be bisected even where bars overlap.
    this.reach = new Float64Array(rows.length);
    let end = 0;
    rows.forEach((row, i) => {
      this.begins[i] = end + columns.gap[row];
      this.ends[i] = end = this.begins[i] + columns.length[row];
      this.reach[i] = i ? Math.max(end, this.reach[i - 1]) : end;
    });
  }

  // Returns the first bar that may touch a stretch, and the bar after the last.
  within(from, until) {
    const first = test => {
      let [low, high] = [0, this.rows.length];
      while (low < high) {
        const middle = (low + high) >>> 1;
        if (test(middle)) high = middle;
        else low = middle + 1;
      }
      return low;
    };
    return [first(i => this.reach[i] >= from), first(i => this.begins[i] > until)];
  }
}

// What Timeline.java packed into the page, unpacked once for all timelines.
class TimelineData {
  static STYLES = ['call', 'blocked', 'engine', 'wait', 'gc', 'tracer', 'region0', 'region1', 'region2'];
  static FATES = ['delivered', 'under way', 'never received'];
  static WHOLE_SHARE = 200;
  static #loading = null;

  static load(source) {
    return TimelineData.#loading ??= (async () => {
      const text = atob(source.packed);
      const packed = new Uint8Array(text.length);
      for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
      const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('deflate'));
      return new TimelineData(source, new Uint8Array(await new Response(stream).arrayBuffer()));
    })();
  }

  static #columns(sizes, bytes) {
    let at = 0;
    return Object.fromEntries(Object.entries(sizes).map(([name, count]) => {
      const values = new Float64Array(count);
      for (let i = 0; i < count; i++) {
        let byte = bytes[at++];
        const negative = byte & 1;
        let value = (byte & 127) >> 1;
        for (let scale = 64; byte > 127; scale *= 128) {
          byte = bytes[at++];
          value += (byte & 127) * scale;
        }
        values[i] = negative ? -value - 1 : value;
      }
      return [name, values];
    }));
  }

  constructor(source, bytes) {
    const {length, texts, closeUps, leftOut, findings, allMessages, lostStart} = source;
    const columns = TimelineData.#columns(source.columns, bytes);
    Object.assign(this, {length, texts, closeUps, leftOut, findings, allMessages, lostStart, columns});
    this.lanes = Array.from(columns.laneRank, (rank, id) => ({
      id, rank, thread: texts[columns.laneName[id]], main: columns.laneRank[id - 1] !== rank,
      from: columns.laneFrom[id], until: columns.laneUntil[id], tracks: {},
    }));
    const rows = new Map();
    columns.track.forEach((track, row) => (rows.get(track) ?? rows.set(track, []).get(track)).push(row));
    this.styles = new Set();
    rows.forEach((list, track) => {
      const style = TimelineData.STYLES[track % TimelineData.STYLES.length];
      this.styles.add(style);
      this.lanes[Math.floor(track / TimelineData.STYLES.length)].tracks[style] =
        new TimelineTrack(style, Int32Array.from(list), columns);
    });
    this.depths = TimelineData.STYLES.filter(style => style.startsWith('region'))
      .findLastIndex(style => this.styles.has(style)) + 1;

    const {from, to, sent, flight, early, fate} = columns;
    for (let i = 0; i < sent.length; i++) {
      sent[i] += i ? sent[i - 1] : 0;
      to[i] += from[i];
    }
    const cost = flight.map((time, i) => (fate[i] ? Number.MAX_SAFE_INTEGER : time + Math.max(0, early[i])));
    this.slowestFirst = new Int32Array(sent.length).map((_, i) => i).sort((a, b) => cost[b] - cost[a]);
  }

  bar(track, i) {
    const row = track.rows[i];
    const {name, line, communicator, amount, count, share} = this.columns;
    return {
      style: track.style, begin: track.begins[i], end: track.ends[i], count: count[row],
      share: share[row] / TimelineData.WHOLE_SHARE, nameId: name[row], name: this.texts[name[row]],
      line: this.texts[line[row]], communicator: this.texts[communicator[row]], amount: amount[row],
    };
  }

  message(i) {
    const {from, to, sent, flight, early, fate, tag, bytes, on} = this.columns;
    return {
      id: i, from: this.lanes[from[i]], to: this.lanes[to[i]], sent: sent[i], arrived: sent[i] + flight[i],
      early: early[i], fate: TimelineData.FATES[fate[i]], tag: tag[i], bytes: bytes[i], communicator: this.texts[on[i]],
    };
  }

  // Returns the bar at a time, or else the longest within a margin of it, or null.
  barAt(track, at, margin) {
    if (!track) return null;
    const [first, last] = track.within(at - margin, at + margin);
    const score = i => {
      const length = track.ends[i] - track.begins[i];
      // A bar that is too narrow to point at wins over its wide neighbour.
      if (length < margin) return 3 + length / margin;
      return track.begins[i] <= at && at <= track.ends[i] ? 2 : 1;
    };
    let best = -1;
    for (let i = first; i < last; i++) {
      if (track.ends[i] >= at - margin && (best < 0 || score(i) >= score(best))) best = i;
    }
    return best < 0 ? null : this.bar(track, best);
  }
}
