"""Schedules tieout's stages on Spark. It moves frames and never looks inside one."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Iterable, Iterator, List, NamedTuple, Tuple

from pyspark import SparkConf, SparkContext, SparkFiles

HEADER_BYTES = 16  # big-endian bucket, task, sequence and length
JVM_OVERHEAD_MIB = 384  # Spark's own minimum
HELPER_PROCESSES_MIB = 128  # a task's Python worker and plugin
FAILURE = re.compile(r"RuntimeError: (the \w+ stage failed.*)")

Frame = Tuple[Any, bytes]  # the header is bytes too, which Spark's type hints do not count as ordered


class Stages(NamedTuple):
    """Starts stages from the binary that was shipped under this name."""

    binary: str
    # The manifest may hold secrets, and shipped files stay on the executors' disks.
    manifest: bytes

    @contextmanager
    def start(self, stage: str, task: int) -> Iterator[Tuple[IO[bytes], IO[bytes]]]:
        command = [SparkFiles.get(self.binary), "worker", stage, str(task)]
        environment = {**os.environ, "TIEOUT_PLUGIN_PATH": os.path.abspath(SparkFiles.getRootDirectory())}
        with tempfile.TemporaryFile() as errors:
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, env=environment)
            assert process.stdin and process.stdout
            try:
                process.stdin.write(self.manifest)
                process.stdin.flush()
                yield process.stdin, process.stdout
            except BrokenPipeError:
                pass  # its status says why
            except BaseException:
                process.terminate()
                raise
            finally:
                with suppress(BrokenPipeError):
                    process.stdin.close()
                process.stdout.close()
                status = process.wait()
            if status != 0:
                errors.seek(0)
                said = " ".join(errors.read(4096).decode(errors="replace").split())
                raise RuntimeError(f"the {stage} stage failed in task {task} with status {status}: {said}")

    def run(self, stage: str, task: int) -> None:
        with self.start(stage, task):
            pass

    def split(self, task: int) -> Iterator[Frame]:
        with self.start("split", task) as (_, frames):
            # Output that is cut short comes with a failing status.
            while len(header := frames.read(HEADER_BYTES)) == HEADER_BYTES:
                if length := int.from_bytes(header[-4:], "big"):
                    yield header, frames.read(length)

    def reduce(self, bucket: int, frames: Iterable[Frame]) -> List[int]:
        with self.start("reduce", bucket) as (stream, _):
            for header, body in frames:
                stream.write(header)
                stream.write(body)
            stream.write(bytes(HEADER_BYTES))
        return []


def schedule(spark: SparkContext, stages: Stages, tasks: int, buckets: int) -> None:
    numbers = spark.parallelize(range(tasks), tasks)
    numbers.foreach(lambda task: stages.run("probe", task))
    stages.run("chain", 0)
    # The sort restores input order within each key, on which sums depend.
    shuffled = numbers.flatMap(stages.split).repartitionAndSortWithinPartitions(buckets, lambda header: int.from_bytes(header[:4], "big"))
    shuffled.mapPartitionsWithIndex(stages.reduce).count()


def with_overhead(conf: SparkConf, task_mib: int) -> SparkConf:
    """YARN and Kubernetes kill an executor that outgrows its heap and overhead, and the stages count as overhead."""
    at_once = max(int(conf.get("spark.executor.cores") or 1) // int(conf.get("spark.task.cpus") or 1), 1)
    overhead = JVM_OVERHEAD_MIB + at_once * (task_mib + HELPER_PROCESSES_MIB)
    return conf.setIfMissing("spark.executor.memoryOverhead", f"{overhead}m")


def is_running(process: int) -> bool:
    try:
        if os.name == "posix":  # elsewhere there is no harmless signal
            os.kill(process, 0)
    except ProcessLookupError:
        return False
    return True


def stop_after(tieout: int, spark: SparkContext) -> None:
    while is_running(tieout):
        time.sleep(1)
    spark.stop()


def main(tieout: str, work: str, tasks: str, buckets: str, binary: str, *plugins: str) -> None:
    private = Path(__file__).parent
    stages = Stages(Path(binary).name, (private / "manifest").read_bytes())
    (private / "manifest").unlink()
    spark = SparkContext(conf=with_overhead(SparkConf(), int(os.environ["TIEOUT_TASK_MIB"])))
    threading.Thread(target=stop_after, args=(int(tieout), spark), daemon=True).start()
    try:
        for path in (binary, *plugins):
            spark.addFile(path)
        schedule(spark, stages, int(tasks), int(buckets))
    except Exception as error:
        ours = FAILURE.search(f"{type(error).__name__}: {error}")
        (private / "failure").write_text(ours[1] if ours else " ".join(str(error).splitlines()[:2]), encoding="utf-8")
        raise
    finally:
        spark.stop()
        if not is_running(int(tieout)):  # it was killed, and cannot tidy up
            shutil.rmtree(private)
            shutil.rmtree(Path(work).rename(work + "-closed"))


if __name__ == "__main__":
    main(*sys.argv[1:])
