<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: its versions of JUnit, Gson and the rest would be forced on whoever imports this. -->
  <groupId>io.gangway</groupId>
  <artifactId>gangway-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>Keeps Gangway's artifacts at one version.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.gangway</groupId>
        <artifactId>gangway-java-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.gangway</groupId>
        <artifactId>gangway-foreign-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.gangway</groupId>
        <artifactId>gangway-classic-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.gangway</groupId>
        <artifactId>gangway-mpj-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.gangway</groupId>
        <artifactId>gangway-junit-extension</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.gangway</groupId>
        <artifactId>gangway-jni-bridge</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <id>release</id>
      <properties>
        <altDeploymentRepository>packages::file://${maven.multiModuleProjectDirectory}/target/packages/repository</altDeploymentRepository>
      </properties>
    </profile>
  </profiles>
</project>
