package io.gangway.internal.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A heap that fills up within reflection is reported as it is anywhere else. */
class WireTest {
  /** Finds the heap full when it is read, or made of a negative number. */
  public record Starved(int number) {
    public Starved {
      if (number < 0) {
        throw new OutOfMemoryError();
      }
    }

    @Override
    public int number() {
      throw new OutOfMemoryError();
    }
  }

  @Test
  @SuppressWarnings("unchecked") // No real event can be made to fail at will.
  void nothingIsWrittenOfAnEventThatCannotBeTakenApart() throws IOException {
    List<?> waits = List.of(new Starved(0));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    EventWriter writer = new EventWriter(bytes);
    assertThatThrownBy(() -> writer.write(new Event.Stuck((List<Event.Wait>) waits, List.of())))
        .isInstanceOf(OutOfMemoryError.class);
    writer.write(new Event.Missed());
    writer.flush();

    assertThat(new EventReader(new ByteArrayInputStream(bytes.toByteArray())).read())
        .isEqualTo(new Event.Missed());
  }

  @Test
  void aRecordThatCannotBeMadeIsNotTakenForTheEndOfTheStream() {
    assertThatThrownBy(() -> Wire.SHAPES.get(Starved.class).make(new Object[] {-1}))
        .isInstanceOf(OutOfMemoryError.class);
  }
}
