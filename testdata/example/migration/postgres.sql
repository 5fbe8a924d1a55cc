-- The new database of docs/migration-walkthrough.md: a copy of mysql.sql with changes, two of them faults.
CREATE TABLE customers (
  customer_id integer PRIMARY KEY,
  name varchar(60) NOT NULL,
  active boolean NOT NULL,
  country char(3)
);
INSERT INTO customers VALUES (1, 'CafÃ© ZoÃ«', true, 'FR'), (2, 'MÃ¼ller & SÃ¶hne', false, 'DE'), (3, 'Plain Goods', true, NULL);

CREATE TABLE products (
  sku varchar(12) PRIMARY KEY,
  price numeric(10, 2) NOT NULL,
  weight double precision,
  attributes jsonb
);
INSERT INTO products VALUES ('BOLT-8', 0.1275, 0.1::real, '{"thread": "M8", "pack": 100}'), ('GEAR', 12.5, 1.2345678::real, NULL);

CREATE TABLE orders (
  id bigint PRIMARY KEY,
  customer_id integer NOT NULL,
  placed_at timestamptz NOT NULL
);
INSERT INTO orders VALUES (1, 1, '2024-01-10 23:30:00+01'), (2, 2, '2024-02-01 08:00:00+01');

CREATE TABLE payments (
  id integer PRIMARY KEY,
  amount numeric(12, 2) NOT NULL,
  settled boolean NOT NULL,
  taken_at timestamptz
);
INSERT INTO payments VALUES (1, 35.45, true, '2024-01-11 08:00:00.25+00'), (2, -218.70, false, NULL);
