<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.gangway</groupId>
    <artifactId>gangway-native</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>gangway-native-boot</artifactId>
  <packaging>pom</packaging>
  <description>The library that opens MPI before a shim can load. It needs no MPI header.</description>

  <properties>
    <shim.abi>boot</shim.abi>
    <shim.macro>GW_BOOT</shim.macro>
    <shim.sources>boot</shim.sources>
  </properties>
</project>
