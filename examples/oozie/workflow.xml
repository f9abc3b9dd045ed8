<?xml version="1.0" encoding="UTF-8"?>
<!-- One day's work: a template, and then a MapReduce jar that was there before. millrace.jar goes in lib/. -->
<workflow-app xmlns="uri:oozie:workflow:1.0" name="daily-revenue">
  <parameters>
    <property>
      <name>day</name>
      <description>As in 2024-03-01</description>
    </property>
    <property>
      <name>data</name>
      <description>The folder that holds the inputs and takes the outputs</description>
    </property>
  </parameters>

  <global>
    <resource-manager>${resourceManager}</resource-manager>
    <name-node>${nameNode}</name-node>
    <configuration>
      <property>
        <name>mapreduce.job.queuename</name>
        <value>${queue}</value>
      </property>
      <!-- A launcher has no home folder that outlives it. -->
      <property>
        <name>millrace.history.dir</name>
        <value>${data}/history</value>
      </property>
    </configuration>
  </global>

  <start to="revenue"/>

  <!-- Overwriting the day's folder makes a retry or a rerun safe. -->
  <action name="revenue" retry-max="2" retry-interval="5">
    <java>
      <main-class>io.millrace.cli.Main</main-class>
      <arg>join</arg>
      <arg>${data}/orders.parquet</arg>
      <arg>${data}/customers.parquet</arg>
      <arg>--on=customer_id</arg>
      <arg>--left-where=placed = date '${day}'</arg>
      <arg>--by=region</arg>
      <arg>--agg=count(*) as orders, sum(amount) as revenue</arg>
      <arg>--output=${data}/revenue/day=${day}</arg>
      <arg>--mode=overwrite</arg>
      <arg>--tag=day=${day}</arg>
      <capture-output/>
    </java>
    <ok to="any-orders"/>
    <error to="failed"/>
  </action>

  <decision name="any-orders">
    <switch>
      <case to="no-orders">${wf:actionData('revenue')['rows_written'] eq '0'}</case>
      <default to="search-terms"/>
    </switch>
  </decision>

  <action name="search-terms" retry-max="2" retry-interval="5">
    <java>
      <prepare>
        <delete path="${data}/search-terms/day=${day}"/>
      </prepare>
      <main-class>io.millrace.cli.Main</main-class>
      <arg>run</arg>
      <arg>hadoop-mapreduce-examples.jar</arg>
      <arg>wordcount</arg>
      <arg>${data}/searches/day=${day}</arg>
      <arg>${data}/search-terms/day=${day}</arg>
      <file>hadoop-mapreduce-examples.jar</file>
      <capture-output/>
    </java>
    <ok to="end"/>
    <error to="failed"/>
  </action>

  <kill name="no-orders">
    <message>There are no orders for ${day}.</message>
  </kill>

  <kill name="failed">
    <message>${wf:lastErrorNode()}: ${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>

  <end name="end"/>
</workflow-app>
