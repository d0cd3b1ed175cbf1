<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.gangway</groupId>
    <artifactId>gangway-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>gangway-compat-tests</artifactId>
  <description>One test suite, run on every MPI library found.</description>

  <properties>
    <gangway.unpublished>true</gangway.unpublished>
    <!-- Holds against the profile compat-only; -DskipTests still wins. -->
    <skipTests>false</skipTests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-jni-bridge</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-java-api</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-classic-api</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-analysis</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-junit-extension</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-examples</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-benchmarks</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
