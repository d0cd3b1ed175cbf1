<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.gangway</groupId>
    <artifactId>gangway-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>gangway-mpj-api</artifactId>
  <description>Package mpi: the drop-in for MPJ Express and mpiJava 1.2.</description>

  <properties>
    <!-- Holds against the profile compat-only, since these tests belong on every library. -->
    <skipTests>false</skipTests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-java-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-junit-extension</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
