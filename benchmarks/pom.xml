<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.gangway</groupId>
    <artifactId>gangway-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>gangway-benchmarks</artifactId>
  <description>Measures Gangway against the same loops in C.</description>

  <properties>
    <gangway.unpublished>true</gangway.unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-java-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-classic-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-examples</artifactId>
    </dependency>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna-jpms</artifactId>
    </dependency>
  </dependencies>
</project>
