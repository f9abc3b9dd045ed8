<?xml version="1.0" encoding="UTF-8"?>
<!-- Runs the workflow each night for the day before, once that day's searches have their _SUCCESS. -->
<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="daily-revenue" frequency="${coord:days(1)}"
                 start="${start}" end="${end}" timezone="UTC">
  <datasets>
    <dataset name="searches" frequency="${coord:days(1)}" initial-instance="2024-01-01T00:00Z" timezone="UTC">
      <uri-template>${data}/searches/day=${YEAR}-${MONTH}-${DAY}</uri-template>
    </dataset>
  </datasets>

  <input-events>
    <data-in name="yesterday" dataset="searches">
      <instance>${coord:current(-1)}</instance>
    </data-in>
  </input-events>

  <action>
    <workflow>
      <app-path>${application}</app-path>
      <configuration>
        <property>
          <name>day</name>
          <value>${coord:formatTime(coord:dateOffset(coord:nominalTime(), -1, 'DAY'), 'yyyy-MM-dd')}</value>
        </property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
