"""Schedules tieout's stages on Spark. It moves frames and never looks inside one."""

import os
import re
import struct
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from typing import IO, Iterable, Iterator, List, NamedTuple, Tuple

from pyspark import SparkContext, SparkFiles

HEADER = struct.Struct(">IIII")  # bucket, task, sequence, length
FAILURE = re.compile(r"tieout stage failed: (?!%s)(.*)")

Frame = Tuple[Tuple[int, int, int], bytes]


class Stages(NamedTuple):
    """Starts the stages from the files that were shipped under these names."""

    binary: str
    manifest: str

    @contextmanager
    def start(self, stage: str, task: int) -> Iterator[Tuple[IO[bytes], IO[bytes]]]:
        command = [SparkFiles.get(self.binary), "worker", SparkFiles.get(self.manifest), stage, str(task)]
        with tempfile.TemporaryFile() as errors:
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors)
            assert process.stdin and process.stdout
            try:
                yield process.stdin, process.stdout
                process.stdin.close()
            except BrokenPipeError:
                pass  # its status says why
            except BaseException:
                process.terminate()
                raise
            finally:
                process.stdout.close()
                status = process.wait()
            if status != 0:
                errors.seek(0)
                said = errors.read(4096).decode(errors="replace").strip().replace("\n", " ")
                raise RuntimeError("tieout stage failed: %s %d ended with status %d: %s" % (stage, task, status, said))

    def run(self, stage: str, task: int) -> None:
        with self.start(stage, task):
            pass

    def split(self, task: int) -> Iterator[Frame]:
        with self.start("split", task) as (_, frames):
            # Output that is cut short comes with a failing status.
            while len(header := frames.read(HEADER.size)) == HEADER.size:
                bucket, source, sequence, length = HEADER.unpack(header)
                if length:
                    yield (bucket, source, sequence), frames.read(length)

    def reduce(self, bucket: int, frames: Iterable[Frame]) -> List[int]:
        with self.start("reduce", bucket) as (stream, _):
            for key, body in frames:
                stream.write(HEADER.pack(*key, len(body)))
                stream.write(body)
            stream.write(HEADER.pack(0, 0, 0, 0))
        return []


def schedule(spark: SparkContext, stages: Stages, tasks: int, buckets: int) -> None:
    numbers = spark.parallelize(range(tasks), tasks)
    numbers.foreach(lambda task: stages.run("probe", task))
    stages.run("chain", 0)
    # The sort restores input order within each key, on which sums depend.
    shuffled = numbers.flatMap(stages.split).repartitionAndSortWithinPartitions(buckets, lambda key: key[0])
    shuffled.mapPartitionsWithIndex(stages.reduce).count()


def stop_with_parent(spark: SparkContext) -> None:
    """Waits for tieout's end of our standard input to close."""
    while os.read(0, 1):
        pass
    spark.stop()
    os._exit(1)


def main(failure: str, tasks: str, buckets: str, binary: str, manifest: str, *plugins: str) -> None:
    spark = SparkContext()
    threading.Thread(target=stop_with_parent, args=(spark,), daemon=True).start()
    try:
        for path in (binary, manifest, *plugins):
            spark.addFile(path)
        schedule(spark, Stages(os.path.basename(binary), os.path.basename(manifest)), int(tasks), int(buckets))
    except Exception as error:
        ours = FAILURE.search(str(error))
        with open(failure, "w", encoding="utf-8") as report:
            report.write(ours[1] if ours else " ".join(str(error).splitlines()[:2]))
        raise
    finally:
        spark.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
