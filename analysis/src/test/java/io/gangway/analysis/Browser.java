package io.gangway.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** A headless Chromium that shows local files, driven through pipes by its DevTools protocol. */
final class Browser implements AutoCloseable {
  private static final int LIMIT_SECONDS = 180;

  /** Ends when every timeline has been unpacked, and the next frame drawn. */
  private static final String SETTLE =
      """
      (async () => {
        const frame = () => new Promise(requestAnimationFrame);
        while (document.querySelector('gangway-timeline:empty')) await frame();
        await frame();
        await frame();
      })()
      """;

  private final Process process;
  private final Path errors;
  private final List<String> requests = new ArrayList<>();
  private String session;
  private int calls;

  /** Starts the browser, or skips the test. */
  Browser(Path folder) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "sh",
                "-c",
                "exec \"$0\" \"$@\" 3<&0 4>&1 >&2 </dev/null",
                Programs.require("chromium", "chromium", "chromium-browser"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--remote-debugging-pipe",
                "--window-size=1200,2400",
                "--user-data-dir=" + folder.resolve("profile")));
    if (Files.getAttribute(folder, "unix:uid").equals(0)) {
      command.add("--no-sandbox");
    }
    errors = folder.resolve("errors.txt");
    process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
    CompletableFuture.delayedExecutor(LIMIT_SECONDS, TimeUnit.SECONDS).execute(this::close);
    JsonElement target = call("Target.createTarget", Map.of("url", "about:blank")).get("targetId");
    session =
        call("Target.attachToTarget", Map.of("targetId", target, "flatten", true))
            .get("sessionId")
            .getAsString();
    List.of("Page", "Runtime", "Network").forEach(domain -> call(domain + ".enable", Map.of()));
  }

  /** Shows a page, and checks that it asks for no other file. */
  void open(Path page) {
    String address = page.toUri().toString();
    requests.clear();
    send("Page.navigate", Map.of("url", address));
    await(message -> !requests.isEmpty() && is(message, "Page.loadEventFired"));
    evaluate(SETTLE);
    assertThat(requests).containsExactly(address);
  }

  JsonElement evaluate(String script) {
    JsonObject reply =
        call(
            "Runtime.evaluate",
            Map.of("expression", script, "awaitPromise", true, "returnByValue", true));
    assertThat(reply.get("exceptionDetails")).as(script).isNull();
    return reply.getAsJsonObject("result").get("value");
  }

  /** Returns the text that a reader sees in the first element that a selector finds. */
  String text(String selector) {
    return evaluate(
            "[document.querySelector('%s')].map(each => each.hidden ? '' : each.innerText)[0]"
                .formatted(selector))
        .getAsString();
  }

  void move(double[] to) {
    mouse("mouseMoved", to, Map.of());
  }

  void drag(double[] from, double[] to) {
    mouse("mousePressed", from, Map.of("button", "left", "clickCount", 1));
    mouse("mouseMoved", to, Map.of("button", "left", "buttons", 1));
    mouse("mouseReleased", to, Map.of("button", "left", "clickCount", 1));
  }

  void click(double[] at, int count) {
    mouse("mousePressed", at, Map.of("button", "left", "clickCount", count));
    mouse("mouseReleased", at, Map.of("button", "left", "clickCount", count));
  }

  void wheel(double[] at, int pixels) {
    mouse("mouseWheel", at, Map.of("deltaX", 0, "deltaY", pixels));
  }

  void press(String key) {
    call("Input.dispatchKeyEvent", Map.of("type", "keyDown", "key", key));
    evaluate(SETTLE);
  }

  private void mouse(String type, double[] at, Map<String, Object> more) {
    Map<String, Object> event = new HashMap<>(more);
    event.putAll(Map.of("type", type, "x", at[0], "y", at[1]));
    call("Input.dispatchMouseEvent", event);
    evaluate(SETTLE);
  }

  private JsonObject call(String method, Map<String, Object> parameters) {
    int id = send(method, parameters);
    JsonObject reply = await(message -> message.has("id") && message.get("id").getAsInt() == id);
    assertThat(reply.get("error")).as(method).isNull();
    return reply.getAsJsonObject("result");
  }

  private int send(String method, Map<String, Object> parameters) {
    Map<String, Object> message =
        new HashMap<>(Map.of("id", ++calls, "method", method, "params", parameters));
    message.put("sessionId", session);
    try {
      process
          .getOutputStream()
          .write((new Gson().toJson(message) + "\0").getBytes(StandardCharsets.UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return calls;
  }

  private JsonObject await(Predicate<JsonObject> wanted) {
    while (true) {
      JsonObject message = read();
      assertThat(is(message, "Runtime.exceptionThrown")).as("%s", message).isFalse();
      if (is(message, "Network.requestWillBeSent")) {
        JsonObject request = message.getAsJsonObject("params").getAsJsonObject("request");
        requests.add(request.get("url").getAsString());
      }
      if (wanted.test(message)) {
        return message;
      }
    }
  }

  private static boolean is(JsonObject message, String event) {
    return message.has("method") && message.get("method").getAsString().equals(event);
  }

  private JsonObject read() {
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    try {
      for (int next; (next = process.getInputStream().read()) != 0; message.write(next)) {
        if (next < 0) {
          throw new IOException("Chromium ended or ran out of time: " + Files.readString(errors));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return JsonParser.parseString(message.toString(StandardCharsets.UTF_8)).getAsJsonObject();
  }

  @Override
  public void close() {
    List<ProcessHandle> children = process.descendants().toList();
    try {
      // With its pipe closed it ends by itself, and removes its temporary files.
      process.getOutputStream().close();
      process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join();
    } catch (IOException expected) {
      // It has ended already.
    } finally {
      process.destroyForcibly();
      children.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
