"""Does a benchmark's job in Polars. The one argument is a Job as JSON."""

import json
import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple

import polars as pl


class Job(NamedTuple):
    paths: list[str]
    headers: list[list[str]]
    separator: str
    keys: list[str]
    values: list[str]
    operations: list[tuple[str, str]]  # none for a diff
    trim: bool
    ignore_case: bool
    tolerance: float | None
    verify: bool
    rows_json: bool
    disjoint: bool
    left_out: str | None  # a status to drop, where the right side has debits and credits


AGGREGATES: dict[str, Callable[[pl.Expr], pl.Expr]] = {
    "sum": pl.Expr.sum,
    "mean": pl.Expr.mean,
    "median": pl.Expr.median,
    "perc:95": lambda column: column.quantile(0.95, "linear"),
    "sstdev": pl.Expr.std,
    "geomean": lambda column: column.log().mean().exp(),
}


def shaped(job: Job, side: int) -> pl.LazyFrame:
    money = pl.Decimal(18, 2)
    schema = {name: money if name in ("amount", "debit", "credit") else pl.String() for name in job.headers[side]}
    rows = pl.scan_csv(job.paths[side], schema=schema)
    if "debit" in schema:
        rows = rows.with_columns(amount=(pl.col("debit").fill_null(0) - pl.col("credit").fill_null(0)).cast(money))
    return rows.filter(pl.col("status").ne_missing(job.left_out))


def scan(job: Job, side: int) -> pl.LazyFrame:
    path = job.paths[side]
    if path.endswith(".parquet"):
        return pl.scan_parquet(path)
    if path.endswith(".xlsx"):
        return pl.read_excel(path, columns=job.keys + job.values).lazy()
    if job.left_out:
        return shaped(job, side)
    numeric = job.values if job.operations else []
    schema = {name: pl.Float64() if name in numeric else pl.String() for name in job.headers[side]}
    return pl.scan_csv(sys.stdin.buffer.read() if path == "-" else path, schema=schema, separator=job.separator)


def compare(job: Job) -> None:
    summaries = [AGGREGATES[name](pl.col(column)) for name, column in job.operations]
    if job.keys:
        before, after = (scan(job, side).group_by(job.keys).agg(summaries) for side in (0, 1))
        joined = before.join(after, on=job.keys, how="full", coalesce=True).sort(job.keys)
    else:
        before, after = (scan(job, side).select(summaries) for side in (0, 1))
        joined = before.join(after, how="cross")

    added, removed = pl.col(job.values[0]).is_null(), pl.col(job.values[0] + "_right").is_null()
    one_sided = pl.when(added | removed).then(pl.lit("not_matched"))
    report = [
        *map(pl.col, job.keys),
        pl.when(added).then(pl.lit("added")).when(removed).then(pl.lit("removed")).otherwise(pl.lit("matched")),
        pl.lit(None, pl.String),
        pl.lit("not_requested"),
    ]
    for name in job.values:
        old, new = pl.col(name), pl.col(name + "_right")
        report += [
            old,
            new,
            new - old,
            one_sided.otherwise(pl.lit("available")),
            pl.when(old != 0).then((new - old) / old * 100),
            one_sided.when(old == 0).then(pl.lit("zero_baseline")).otherwise(pl.lit("available")),
        ]
    joined.select(cell.alias(str(i)) for i, cell in enumerate(report)).sink_csv("report.csv", engine="streaming")


def collect(frames: Iterable[pl.LazyFrame]) -> list[pl.LazyFrame]:
    return [frame.lazy() for frame in pl.collect_all(frames, engine="streaming")]


def hashed(names: list[str]) -> pl.Expr:
    """Hash columns one by one, which is faster than hashing a struct."""
    result = pl.col(names[0]).hash(0)
    for i, name in enumerate(names[1:], 1):
        result ^= pl.col(name).hash(i) * (2 * i + 1)
    return result


def unequal(job: Job, name: str) -> pl.Expr:
    old, new = pl.col(name), pl.col(name + "_right")
    if job.tolerance is None:
        return old.ne_missing(new)
    apart = (old.cast(pl.Float64, strict=False) - new.cast(pl.Float64, strict=False)).abs()
    return old.ne_missing(new) & (apart > job.tolerance).fill_null(True)


def suspects(job: Job, sides: list[pl.LazyFrame]) -> pl.Series:
    """Return the hashes of the keys that are not once on each side with equal cells."""
    if job.disjoint:  # few keys meet, so it is faster to return those that repeat
        keys = pl.concat(rows.select(k=hashed(job.keys)) for rows in sides).collect(engine="streaming")["k"].sort()
        return keys.filter(keys == keys.shift())
    key, content = hashed(job.keys), pl.lit(0, pl.UInt8) if job.verify else hashed(job.values)
    found = (
        pl.concat(rows.select(k=key, h=content, side=pl.lit(i, pl.UInt32)) for i, rows in enumerate(sides))
        .group_by("k")
        .agg(pl.len(), pl.col("side").sum(), low=pl.col("h").min(), high=pl.col("h").max())
        .filter((pl.col("len") != 2) | (pl.col("side") != 1) | (pl.col("low") != pl.col("high")))
        .select("k")
    )
    if job.verify:
        changed = pl.any_horizontal(unequal(job, name) for name in job.values)
        found = pl.concat([found, sides[0].join(sides[1], on=job.keys).filter(changed).select(k=key)])
    return found.collect(engine="streaming")["k"]


def diff(job: Job) -> None:
    """Narrow to suspect keys first: about twice as fast as joining the whole frames."""
    cells = pl.col(job.keys + job.values)
    if job.trim:
        cells = cells.str.strip_chars()
    if job.ignore_case:
        cells = cells.str.to_lowercase()
    sides = collect(scan(job, side).select(cells) for side in (0, 1))
    suspect = hashed(job.keys).is_in(suspects(job, sides).implode())
    others = [rows.filter(~suspect) for rows in sides]
    sides = collect(rows.filter(suspect) for rows in sides)

    first = pl.struct(job.keys).is_first_distinct()
    as_json = {"row": pl.struct(pl.all()).struct.json_encode()} if job.rows_json else {}
    left, right = collect(rows.filter(first).with_columns(**as_json) for rows in sides)
    (both,) = collect([left.join(right, on=job.keys)])
    outputs = {
        "only_in_left": left.join(right, on=job.keys, how="anti"),
        "only_in_right": right.join(left, on=job.keys, how="anti"),
        "duplicate_keys": pl.concat(
            rows.filter(~first).with_columns(side=pl.lit(name)) for name, rows in zip(("left", "right"), sides)
        ),
        "differences": pl.concat(
            both.filter(unequal(job, name)).select(
                *job.keys,
                *(["row", "row_right"] if job.rows_json else []),
                name=pl.lit(name),
                left_value=pl.col(name).cast(pl.String),
                right_value=pl.col(name + "_right").cast(pl.String),
            )
            for name in job.values
        ),
    }
    if job.disjoint:  # writing is most of the job, so rows take tieout's form
        for name, rows in zip(("only_in_left", "only_in_right"), others):
            outputs[name] = pl.concat([rows, outputs[name]]).select(*job.keys, row=pl.struct(pl.all()).struct.json_encode())
    pl.collect_all(frame.sink_csv(name + ".csv", lazy=True) for name, frame in outputs.items())


if __name__ == "__main__":
    given = Job(**json.loads(sys.argv[1]))
    (compare if given.operations else diff)(given)
