<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.narrowcast</groupId>
    <artifactId>narrowcast</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>samples</artifactId>
  <description>Small programs that use Narrowcast.</description>

  <properties>
    <unpublished>true</unpublished>
    <test.jvm.flags>--add-modules jdk.incubator.vector --enable-native-access=ALL-UNNAMED</test.jvm.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.narrowcast</groupId>
      <artifactId>runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.narrowcast</groupId>
      <artifactId>dsl-annotations</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.github.narrowcast</groupId>
      <artifactId>dsl-processor</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.github.narrowcast</groupId>
      <artifactId>toolkit</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.narrowcast</groupId>
      <artifactId>runtime-x86</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>io.github.narrowcast</groupId>
              <artifactId>dsl-processor</artifactId>
              <version>${project.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- mvn -q -pl samples -am process-classes -Dsample=Layer -->
      <id>sample</id>
      <activation>
        <property>
          <name>sample</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>run-sample</id>
                <phase>process-classes</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
              </execution>
            </executions>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <workingDirectory>${user.dir}</workingDirectory>
              <!-- With status 2 a sample has said what is wrong; Maven would add a stack trace. -->
              <successCodes>
                <successCode>0</successCode>
                <successCode>2</successCode>
              </successCodes>
              <arguments>
                <argument>--add-modules=jdk.incubator.vector</argument>
                <argument>--enable-native-access=ALL-UNNAMED</argument>
                <argument>-classpath</argument>
                <classpath/>
                <argument>io.github.narrowcast.samples.${sample}</argument>
              </arguments>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- -Dfile=path is the sample's one argument, whatever characters it holds. -->
      <id>sample-file</id>
      <activation>
        <property>
          <name>file</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <configuration>
              <arguments combine.children="append">
                <argument>${file}</argument>
              </arguments>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
