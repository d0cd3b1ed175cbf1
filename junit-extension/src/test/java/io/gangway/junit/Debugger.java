package io.gangway.junit;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.StackFrame;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.request.ClassPrepareRequest;
import java.util.Map;
import java.util.Objects;

/** A client of the JDK's debug interface, which does what a user does in an IDE. */
final class Debugger {
  private static final long PATIENCE_MILLIS = 60_000;

  private final VirtualMachine jvm;
  private final String method;
  private BreakpointEvent stop;

  /** Attaches to a JVM that waits on loopback, and lets it run to a method of the samples. */
  Debugger(String port, String method) throws Exception {
    this.method = method;
    AttachingConnector connector =
        Bootstrap.virtualMachineManager().attachingConnectors().stream()
            .filter(one -> one.transport().name().equals("dt_socket"))
            .findFirst()
            .orElseThrow();
    Map<String, Connector.Argument> arguments = connector.defaultArguments();
    arguments.get("hostname").setValue("127.0.0.1");
    arguments.get("port").setValue(port);
    jvm = connector.attach(arguments);
    ClassPrepareRequest loading = jvm.eventRequestManager().createClassPrepareRequest();
    loading.addClassFilter(Samples.class.getName());
    loading.enable();
    awaitStop();
  }

  void runToNextStop() throws InterruptedException {
    stop = null;
    jvm.resume();
    awaitStop();
  }

  private void awaitStop() throws InterruptedException {
    while (stop == null) {
      EventSet events = Objects.requireNonNull(jvm.eventQueue().remove(PATIENCE_MILLIS), "no stop");
      for (Event event : events) {
        if (event instanceof ClassPrepareEvent loaded) {
          jvm.eventRequestManager()
              .createBreakpointRequest(
                  loaded.referenceType().methodsByName(method).get(0).location())
              .enable();
        } else if (event instanceof BreakpointEvent hit) {
          stop = hit;
        }
      }
      if (stop == null) {
        events.resume();
      }
    }
  }

  String read(String variable) throws Exception {
    StackFrame frame = stop.thread().frame(0);
    return frame.getValue(frame.visibleVariableByName(variable)).toString();
  }

  /** Lets the JVM go on, and leaves. */
  void resume() {
    jvm.dispose();
  }
}
