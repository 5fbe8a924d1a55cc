"""Writes the Parquet files here, with pyarrow and the duckdb command. Run it in this folder."""
import subprocess
from datetime import date, datetime, time, timezone
from decimal import Decimal
from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq


def column(kind: object, first: object, third: object) -> object:
    return pa.array([first, None, third], kind)


# The values of types.csv.
types = pa.table({
    "id": pa.array([1, 2, 3], pa.int8()),
    "long": column(pa.int64(), -2**63, 2**63 - 1),
    "unsigned": column(pa.uint32(), 2**32 - 1, 0),
    "flag": column(pa.bool_(), True, False),
    "single": column(pa.float32(), 0.1, float("-inf")),
    "double": column(pa.float64(), 100.0, 1e-7),
    "amount": column(pa.decimal128(9, 2), Decimal("1234.50"), Decimal("-0.05")),
    "wide": column(pa.decimal128(38, 10), Decimal("-" + "9" * 28 + ".0123456789"), Decimal(0)),
    "text": column(pa.string(), 'Zürich, "CH"', "Zürich"),
    "bytes": column(pa.binary(), b"\x00\xff", b""),
    "day": column(pa.date32(), date(2024, 2, 29), date(1, 1, 1)),
    "clock": column(pa.time64("us"), time(23, 59, 59, 500000), time(0)),
    "local": column(pa.timestamp("ms"), datetime(1969, 12, 31, 23, 59, 59, 999000), datetime(2024, 1, 2)),
    "zoned": column(pa.timestamp("us", "Asia/Tokyo"), datetime(2024, 1, 2, 3, tzinfo=timezone.utc), None),
    "uuid": column(pa.uuid(), UUID(int=255).bytes, None),
})


def write(name: str, table: object = types, **options: object) -> None:
    pq.write_table(table, name + ".parquet", store_schema=False, write_statistics=False, **options)


write("types-none", compression="none", use_dictionary=False, store_decimal_as_integer=True)
write("types-snappy", compression="snappy", row_group_size=2)
write("types-gzip", compression="gzip", data_page_version="2.0", write_page_checksum=True)
write("types-brotli", compression="brotli")
write("types-lz4", compression="lz4")
write("types-zstd", compression="zstd", data_page_version="2.0", use_dictionary=False, column_encoding={
    "long": "DELTA_BINARY_PACKED", "unsigned": "DELTA_BINARY_PACKED", "flag": "RLE",
    "text": "DELTA_BYTE_ARRAY", "wide": "DELTA_BYTE_ARRAY", "bytes": "DELTA_LENGTH_BYTE_ARRAY",
    "double": "BYTE_STREAM_SPLIT", "amount": "BYTE_STREAM_SPLIT",
})
write("int96", types.select(["local"]), use_deprecated_int96_timestamps=True)
write("nested", pa.table({"id": [1], "tags": [[1, 2]], "place": [{"x": 1, "y": {"z": 2}}], "amount": [5]}))
subprocess.run(["duckdb", "-c", """COPY (FROM 'types-none.parquet') TO 'types-duckdb.parquet'
    (PARQUET_VERSION v2, DICTIONARY_SIZE_LIMIT 0)"""], check=True)
