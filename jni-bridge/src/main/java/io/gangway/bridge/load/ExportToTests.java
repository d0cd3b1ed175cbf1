package io.gangway.bridge.load;

/**
 * Once initialised, exports this package to the class path.
 *
 * <p>To test a project that is a module, Maven puts the bridge on the module path and the JUnit
 * extension on the class path, which no qualified export can name. So the extension initialises
 * this class by its name.
 */
final class ExportToTests {
  static {
    Class<?> own = ExportToTests.class;
    own.getModule().addExports(own.getPackageName(), own.getClassLoader().getUnnamedModule());
  }

  private ExportToTests() {}
}
