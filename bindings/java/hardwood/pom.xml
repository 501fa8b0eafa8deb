<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.pqskip</groupId>
    <artifactId>pqskip-parent</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>pqskip-hardwood</artifactId>
  <description>Prunes for the Hardwood reader, and feeds its batches to filters.</description>

  <properties>
    <maven.compiler.release>21</maven.compiler.release>
    <pqskip.module.name>dev.pqskip.hardwood</pqskip.module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.pqskip</groupId>
      <artifactId>pqskip-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.hardwood</groupId>
      <artifactId>hardwood-core</artifactId>
      <version>1.0.1.Final</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.pqskip</groupId>
      <artifactId>pqskip-core</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.parquet</groupId>
      <artifactId>parquet-hadoop</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-runtime</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
