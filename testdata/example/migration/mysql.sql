-- The old database of docs/migration-walkthrough.md. Its rows are made up.
SET time_zone = '+00:00';

CREATE TABLE customers (
  CustomerId INT PRIMARY KEY,
  Name VARCHAR(60) NOT NULL,
  Active TINYINT(1) NOT NULL,
  Country CHAR(3)
) CHARACTER SET utf8mb4;
INSERT INTO customers VALUES (1, 'Café Zoë', 1, 'FR'), (2, 'Müller & Söhne', 0, 'DE'), (3, 'Plain Goods', 1, NULL);

CREATE TABLE products (
  sku VARCHAR(12) PRIMARY KEY,
  price DECIMAL(10, 4) NOT NULL,
  weight FLOAT,
  attributes JSON
);
INSERT INTO products VALUES ('BOLT-8', 0.1275, 0.1, '{"thread": "M8", "pack": 100}'), ('GEAR', 12.5, 1.2345678, NULL);

CREATE TABLE orders (
  id BIGINT PRIMARY KEY,
  customer_id INT NOT NULL,
  placed_at DATETIME NOT NULL,
  deleted TINYINT(1) NOT NULL
);
INSERT INTO orders VALUES (1, 1, '2024-01-10 23:30:00', 0), (2, 2, '2024-02-01 08:00:00', 0), (3, 2, '2024-02-02 09:15:00', 1);

CREATE TABLE payments (
  id INT PRIMARY KEY,
  amount DECIMAL(12, 2) NOT NULL,
  settled BIT(1) NOT NULL,
  taken_at TIMESTAMP(6) NULL
);
INSERT INTO payments VALUES (1, 35.45, 1, '2024-01-11 08:00:00.25'), (2, -218.70, 0, NULL);

CREATE TABLE sessions (token CHAR(8) PRIMARY KEY);
