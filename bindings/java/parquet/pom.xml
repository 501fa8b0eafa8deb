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

  <artifactId>pqskip-parquet</artifactId>
  <description>Prunes and indexes the files that parquet-java reads</description>

  <properties>
    <pqskip.module.name>dev.pqskip.parquet</pqskip.module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.pqskip</groupId>
      <artifactId>pqskip-core</artifactId>
    </dependency>
    <!-- The Spark module runs everything here but ParquetPruner and its readers on parquet-java 1.15.2. -->
    <dependency>
      <groupId>org.apache.parquet</groupId>
      <artifactId>parquet-hadoop</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-runtime</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.parquet</groupId>
      <artifactId>parquet-avro</artifactId>
      <version>${parquet.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.pqskip</groupId>
      <artifactId>pqskip-core</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
