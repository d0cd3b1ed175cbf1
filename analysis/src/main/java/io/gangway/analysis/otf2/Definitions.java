package io.gangway.analysis.otf2;

import static io.gangway.analysis.otf2.Fields.UNDEFINED;

import io.gangway.analysis.model.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What events refer to by number. Each is defined when it is first asked for. */
final class Definitions {
  /** The only attribute: the line of code that made a call. */
  static final int SOURCE_ATTRIBUTE = 0;

  static final int SOURCE_TYPE = 20;

  private static final int LONGEST_TEXT = 4096;
  private static final Pattern PLACE = Pattern.compile("\\(([^():]*):(\\d{1,9})\\)$");
  private static final int PROCESS = 1;
  private static final int CPU_THREAD = 1;
  private static final int MACHINE_DOMAIN = 0;
  private static final int SHARED_MEMORY_DOMAIN = 1;
  private static final int ALL_RANKS = 4;
  private static final int SOME_RANKS = 5;

  /** In the order of the file, where each refers only to those before it. */
  private enum Type {
    CLOCK(5),
    STRING(10),
    PARADIGM(6),
    ATTRIBUTE(11),
    NODE(12),
    NODE_DOMAIN(27),
    PROCESS(13),
    THREAD(14),
    REGION(15),
    SOURCE(33),
    GROUP(18),
    COMMUNICATOR(22);

    static final int INTERCOMMUNICATOR = 43;

    final int code;

    Type(int code) {
      this.code = code;
    }
  }

  /** A line of code, as a region round the calls that it makes and as their attribute. */
  record Site(int region, int source) {}

  private record Region(String name, Role role) {}

  private final Map<Type, List<Fields>> records = new EnumMap<>(Type.class);
  private final Map<String, Integer> strings = new HashMap<>();
  private final Map<String, Integer> hosts = new HashMap<>();
  private final Map<String, Integer> functions = new HashMap<>();
  private final Map<Region, Integer> regions = new HashMap<>();
  private final Map<String, Site> sites = new HashMap<>();
  private final int machine;

  /** Begins the definitions of a trace of this many nanoseconds, whose ranks have these threads. */
  Definitions(long length, List<Integer> mainThreads) {
    add(Type.CLOCK, new Fields().number(Words.SECOND).number(0).number(length).number(UNDEFINED));
    string("");
    add(Type.PARADIGM, new Fields().octet(Role.MPI).number(string("MPI")).octet(0));
    Fields source = next(Type.ATTRIBUTE).number(string("SOURCE_CODE_LOCATION")).octet(SOURCE_TYPE);
    add(Type.ATTRIBUTE, source.number(string("The line that made the call")));
    machine = node("job", "machine", UNDEFINED, MACHINE_DOMAIN);
    group(ALL_RANKS, mainThreads);
  }

  int process(int rank, String host) {
    int node =
        hosts.computeIfAbsent(
            host.isEmpty() ? "unknown host" : host,
            name -> node(name, "node", machine, SHARED_MEMORY_DOMAIN));
    Fields fields = next(Type.PROCESS).number(string("MPI Rank " + rank)).octet(PROCESS);
    return add(Type.PROCESS, fields.number(node).number(UNDEFINED));
  }

  void thread(long location, String name, long events, int process) {
    Fields fields = new Fields().number(location).number(string(name)).octet(CPU_THREAD);
    add(Type.THREAD, fields.number(events).number(process));
  }

  int threads() {
    return list(Type.THREAD).size();
  }

  int region(String name, Role role) {
    return regions.computeIfAbsent(
        new Region(name, role), added -> region(name, name, role, "", 0));
  }

  int function(String name) {
    return function(name, name);
  }

  /** Scalasca tells an MPI function by its canonical name, and by the file name "MPI". */
  int function(String name, String canonical) {
    return functions.computeIfAbsent(
        name, added -> region(name, canonical, Role.of(canonical), "MPI", 0));
  }

  /** Defines a stack frame such as {@code demo.Heat.step(Heat.java:42)}. */
  Site site(String frame) {
    return sites.computeIfAbsent(
        frame,
        added -> {
          Matcher place = PLACE.matcher(frame);
          boolean known = place.find();
          String file = known ? place.group(1) : frame;
          int line = known ? Integer.parseInt(place.group(2)) : 0;
          return new Site(
              region(frame, frame, Role.METHOD, file, line),
              add(Type.SOURCE, next(Type.SOURCE).number(string(file)).number(line)));
        });
  }

  /** Defines a group by its members' places among the main threads. */
  int group(List<Integer> members) {
    return group(SOME_RANKS, members);
  }

  int communicator(String name, int group, int parent) {
    Fields fields = next(Type.COMMUNICATOR).number(string(name)).number(group);
    return add(Type.COMMUNICATOR, fields.number(parent).number(0));
  }

  int intercommunicator(String name, int group, int otherGroup) {
    Fields fields = next(Type.COMMUNICATOR).number(string(name)).number(group).number(otherGroup);
    return add(Type.COMMUNICATOR, Type.INTERCOMMUNICATOR, fields.number(UNDEFINED).number(0));
  }

  /** Writes all definitions, and returns their number. */
  long write(ChunkedFile file) throws IOException {
    long count = 0;
    for (List<Fields> list : records.values()) {
      for (Fields record : list) {
        file.define(record);
        count++;
      }
    }
    return count;
  }

  private int string(String text) {
    return strings.computeIfAbsent(
        text.substring(0, Math.min(text.length(), LONGEST_TEXT)),
        kept -> add(Type.STRING, next(Type.STRING).text(kept)));
  }

  private int node(String name, String kind, int parent, int domain) {
    int node =
        add(Type.NODE, next(Type.NODE).number(string(name)).number(string(kind)).number(parent));
    add(Type.NODE_DOMAIN, new Fields().number(node).octet(domain));
    return node;
  }

  // In a region and a group, the octet 0 fills a field that only OTF2 1.0 and 1.1 read.
  private int region(String name, String canonical, Role role, String file, int line) {
    Fields fields = next(Type.REGION).number(string(name)).number(string("")).octet(0);
    fields.number(string(file)).number(line).number(line).number(string(canonical));
    return add(Type.REGION, fields.octet(role.code).octet(role.paradigm).number(0));
  }

  private int group(int kind, List<Integer> members) {
    Fields fields = next(Type.GROUP).number(string("")).octet(0).number(members.size());
    members.forEach(fields::number);
    return add(Type.GROUP, fields.octet(kind).octet(Role.MPI).number(0));
  }

  /** Begins a definition with its own number. */
  private Fields next(Type type) {
    return new Fields().number(list(type).size());
  }

  private int add(Type type, Fields fields) {
    return add(type, type.code, fields);
  }

  private int add(Type type, int code, Fields fields) {
    list(type).add(new Fields().record(code, fields));
    return list(type).size() - 1;
  }

  private List<Fields> list(Type type) {
    return records.computeIfAbsent(type, added -> new ArrayList<>());
  }
}
