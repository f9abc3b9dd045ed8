-- Makes the two example tables. In this folder: duckdb < make-example.sql

-- 1,000 made-up customers.
copy (
    select
        id as customer_id,
        ['north', 'east', 'south', 'west', 'online'][case when id = 1 then 5 else 1 + id * 7 % 4 end] as region,
        ['retail', 'trade', 'public'][1 + id % 3] as segment
    from range(1, 1001) ids(id)
    order by id
) to 'customers.parquet';

-- 20,000 orders. Four in five belong to customer 1, a web shop's guest account; 20 have no customer.
copy (
    select
        id as order_id,
        case when id % 1000 = 0 then null when id % 5 > 0 then 1 else 2 + id * 7919 % 999 end as customer_id,
        date '2024-01-01' + (id * 366 // 20001)::int as placed,
        case when id % 23 = 0 then 'returned' when id % 7 = 0 then 'open' else 'paid' end as status,
        ((499 + id * id % 397 * 50) * 0.01)::decimal(9, 2) as amount
    from range(1, 20001) ids(id)
    order by id
) to 'orders.parquet';
