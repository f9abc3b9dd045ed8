"""Each night, converts the day's orders to Parquet, joins them to the customers and sums the revenue by region.

Workers need `millrace` on the PATH, and HADOOP_CONF_DIR for a cluster. Each task's XCom is its run record.
"""

import json
from datetime import datetime, timedelta, timezone

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG
from airflow.timetables.interval import CronDataIntervalTimetable


def millrace(task_id: str, arguments: str) -> BashOperator:
    """A task that overwrites its output, so that a retry or a cleared task leaves one copy."""
    return BashOperator(
        task_id=task_id,
        # The operator works in a temporary folder, and pushes the last line printed.
        bash_command=(
            f'millrace {arguments} --mode overwrite --name "$NAME" --tag "day=$DAY" --report run.json'
            " && tr -d '\\n' < run.json"
        ),
        output_processor=json.loads,
        # As variables, these values cannot become part of the shell's command.
        env={
            "DATA": "{{ params.data }}",
            "DAY": "{{ ds }}",
            "NAME": "{{ dag.dag_id }}.{{ task.task_id }} {{ ds }}",
        },
        append_env=True,
    )


with DAG(
    dag_id="daily_revenue",
    # With this timetable, `ds` is the day that has just ended.
    schedule=CronDataIntervalTimetable("0 0 * * *", timezone="UTC"),
    start_date=datetime(2024, 1, 1, tzinfo=timezone.utc),
    catchup=False,
    params={"data": "/data/shop"},
    default_args={"retries": 2, "execution_timeout": timedelta(hours=2)},
):
    convert = millrace("convert", 'convert "$DATA/incoming/day=$DAY" -o "$DATA/orders/day=$DAY"')
    join = millrace(
        "join",
        'join "$DATA/orders/day=$DAY" "$DATA/customers.parquet" --on customer_id -o "$DATA/sales/day=$DAY"',
    )
    aggregate = millrace(
        "aggregate",
        "aggregate \"$DATA/sales/day=$DAY\" --by region --agg 'count(*) as orders, sum(amount) as revenue'"
        ' -o "$DATA/revenue/day=$DAY"',
    )
    convert >> join >> aggregate
