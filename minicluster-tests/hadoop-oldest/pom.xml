<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.millrace</groupId>
    <artifactId>millrace-hadoop-newest</artifactId>
    <version>3.5.0</version>
    <relativePath>../hadoop-newest</relativePath>
  </parent>

  <!-- The same as the parent, for this version of Hadoop. -->
  <artifactId>millrace-hadoop-oldest</artifactId>
  <version>3.3.6</version>
  <packaging>pom</packaging>
</project>
