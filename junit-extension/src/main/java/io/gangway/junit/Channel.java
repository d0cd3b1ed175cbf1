package io.gangway.junit;

import io.gangway.junit.Message.Kind;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Carries messages over a Unix socket. One thread may receive while others send, which the stream
 * adapters of JDK 17 do not allow.
 */
final class Channel {
  private final SocketChannel socket;

  Channel(SocketChannel socket) {
    this.socket = socket;
  }

  /** Sends a message, and tells whether the other side was still there. */
  synchronized boolean send(Message message) {
    List<byte[]> words =
        Stream.concat(Stream.of(message.kind().name()), message.words().stream())
            .map(word -> word.getBytes(StandardCharsets.UTF_8))
            .toList();
    int size = Integer.BYTES + words.stream().mapToInt(w -> Integer.BYTES + w.length).sum();
    ByteBuffer bytes = ByteBuffer.allocate(size).putInt(words.size());
    words.forEach(word -> bytes.putInt(word.length).put(word));
    try {
      socket.write(bytes.flip());
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** Waits for a message. It is {@link Kind#GONE} if the other side has ended. */
  Message receive() {
    try {
      List<String> words = new ArrayList<>();
      for (int left = readInt(); left > 0; left--) {
        words.add(StandardCharsets.UTF_8.decode(read(readInt())).toString());
      }
      return new Message(Kind.valueOf(words.get(0)), words.subList(1, words.size()));
    } catch (IOException e) {
      return Message.of(Kind.GONE);
    }
  }

  private int readInt() throws IOException {
    return read(Integer.BYTES).getInt();
  }

  private ByteBuffer read(int size) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(size);
    while (bytes.hasRemaining()) {
      if (socket.read(bytes) < 0) {
        socket.close();
        throw new EOFException();
      }
    }
    return bytes.flip();
  }
}
