package io.gangway.compat.packages;

import static java.lang.reflect.Modifier.ABSTRACT;
import static java.lang.reflect.Modifier.FINAL;
import static java.lang.reflect.Modifier.PROTECTED;
import static java.lang.reflect.Modifier.PUBLIC;
import static java.lang.reflect.Modifier.STATIC;
import static java.util.stream.Collectors.joining;

import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Lists what a module exports to everyone, so that each line is one thing a user can rely on. */
final class ApiListing {
  private final SortedSet<String> lines = new TreeSet<>();

  private ApiListing() {}

  /** Lists the modules that hold these classes. */
  static SortedSet<String> ofModules(Class<?>... anchors) throws Exception {
    ApiListing listing = new ApiListing();
    for (Class<?> anchor : anchors) {
      Path place = Path.of(anchor.getProtectionDomain().getCodeSource().getLocation().toURI());
      listing.addModule(ModuleFinder.of(place).findAll().iterator().next());
    }
    return listing.lines;
  }

  private void addModule(ModuleReference module) throws Exception {
    List<String> exported =
        module.descriptor().exports().stream()
            .filter(export -> !export.isQualified())
            .map(ModuleDescriptor.Exports::source)
            .toList();
    exported.forEach(name -> lines.add("module " + module.descriptor().name() + ": " + name));
    try (ModuleReader reader = module.open()) {
      for (String file :
          reader.list().filter(name -> name.matches(".*/\\w[\\w$]*\\.class")).toList()) {
        String name = file.replaceFirst("\\.class$", "").replace('/', '.');
        if (exported.contains(name.substring(0, name.lastIndexOf('.')))) {
          Class<?> type = Class.forName(name, false, getClass().getClassLoader());
          if (isVisible(type)) {
            addType(type);
          }
        }
      }
    }
  }

  private static boolean isVisible(Class<?> type) {
    return type == null
        || ((type.getModifiers() & (PUBLIC | PROTECTED)) != 0
            && isVisible(type.getEnclosingClass()));
  }

  private void addType(Class<?> type) throws IllegalAccessException {
    String kind = type.isInterface() ? "interface" : "class";
    add(
        type,
        modifiers(type.getModifiers())
            + (type.isSealed() ? "sealed " : "")
            + kind
            + parameters(type.getTypeParameters()));
    addContents(type, type);
  }

  /** What a type inherits from a hidden one counts as its own. */
  private void addContents(Class<?> type, Class<?> source) throws IllegalAccessException {
    for (Member member : members(source)) {
      if (!member.isSynthetic() && (member.getModifiers() & (PUBLIC | PROTECTED)) != 0) {
        String text = member instanceof Field field ? field(field) : code((Executable) member);
        add(type, modifiers(member.getModifiers()) + text);
      }
    }
    Class<?> parent = source.getSuperclass();
    if (!isVisible(parent)) {
      addContents(type, parent);
    } else if (parent != null && parent != Object.class) {
      add(type, "is " + source.getGenericSuperclass().getTypeName());
    }
    for (int i = 0; i < source.getInterfaces().length; i++) {
      if (isVisible(source.getInterfaces()[i])) {
        add(type, "is " + source.getGenericInterfaces()[i].getTypeName());
      } else {
        addContents(type, source.getInterfaces()[i]);
      }
    }
  }

  private static List<Member> members(Class<?> type) {
    return Stream.<Member[]>of(
            type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
        .flatMap(Stream::of)
        .toList();
  }

  /** The compiler copies a constant's value into users' classes, so the value is part of it. */
  private static String field(Field field) throws IllegalAccessException {
    boolean constant =
        (field.getModifiers() & (STATIC | FINAL)) == (STATIC | FINAL)
            && (field.getType().isPrimitive() || field.getType() == String.class)
            && !field.getDeclaringClass().getPackageName().equals("mpi");
    return field.getGenericType().getTypeName()
        + " "
        + field.getName()
        + (constant ? " = " + field.get(null) : "");
  }

  private static String code(Executable code) {
    String arguments = names(code.getGenericParameterTypes(), ", ");
    String thrown = names(code.getGenericExceptionTypes(), ", ");
    return (parameters(code.getTypeParameters()) + " ").stripLeading()
        + (code instanceof Method method
            ? method.getGenericReturnType().getTypeName() + " " + method.getName()
            : "new")
        + "("
        + (code.isVarArgs() ? arguments.replaceFirst("\\[]$", "...") : arguments)
        + ")"
        + (thrown.isEmpty() ? "" : " throws " + thrown)
        + (code instanceof Method method && method.getDefaultValue() != null
            ? " with a default"
            : "");
  }

  private static String parameters(TypeVariable<?>[] variables) {
    return variables.length == 0
        ? ""
        : Stream.of(variables)
            .map(variable -> variable + " extends " + names(variable.getBounds(), " & "))
            .collect(joining(", ", "<", ">"))
            .replace(" extends java.lang.Object", "");
  }

  private static String names(Type[] types, String separator) {
    return Arrays.stream(types).map(Type::getTypeName).collect(joining(separator));
  }

  private static String modifiers(int modifiers) {
    return (Modifier.toString(modifiers & (PROTECTED | ABSTRACT | STATIC | FINAL)) + " ")
        .stripLeading();
  }

  private void add(Class<?> type, String text) {
    lines.add(
        type.getName() + ": " + text.replaceAll("\\b(java\\.lang|io\\.gangway)\\.(?=[A-Z])", ""));
  }
}
