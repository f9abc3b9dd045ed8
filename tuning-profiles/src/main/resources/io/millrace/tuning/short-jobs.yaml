description: Spares container starts, for jobs of a few seconds. A small job's tasks run in turn in one JVM.
extends: auto
tasks:       { uber: on }
speculation: off
hadoop:
  yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms: 100
  mapreduce.client.completion.pollinterval: 100
  mapreduce.client.progressmonitor.pollinterval: 100
