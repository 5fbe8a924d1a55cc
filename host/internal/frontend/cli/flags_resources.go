package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tieout/tieout/host/internal/job"
)

// resourceFlags bound a run. They override what the job already holds.
type resourceFlags struct {
	Workers *int   `group:"Resources:" placeholder:"N" help:"Use this many threads (default: one for each CPU)."`
	TempDir string `group:"Resources:" placeholder:"DIR" help:"Keep temporary files under this folder."`

	Spark     string   `group:"Resources:" placeholder:"MASTER" help:"Run on the Apache Spark cluster with this master URL."`
	SparkConf []string `group:"Resources:" placeholder:"K=V" sep:"none" help:"Pass a setting to Spark."`
}

func (f *resourceFlags) apply(j *job.Job) error {
	if f.Workers != nil {
		if *f.Workers < 1 || *f.Workers > job.MaxWorkers {
			return fmt.Errorf("--workers runs from 1 to %d", job.MaxWorkers)
		}
		j.Resources.Workers = *f.Workers
	}
	j.Resources.TempDir = cmp.Or(f.TempDir, j.Resources.TempDir)
	return f.applySpark(j)
}

func (f *resourceFlags) applySpark(j *job.Job) error {
	if f.Spark != "" {
		j.Spark = cmp.Or(j.Spark, &job.Spark{})
		j.Spark.Master = f.Spark
	}
	if len(f.SparkConf) == 0 {
		return nil
	}
	if j.Spark == nil {
		return errors.New("--spark-conf needs --spark")
	}
	j.Spark.Conf = append(j.Spark.Conf, f.SparkConf...)
	return addOptions(new(map[string]string), "--spark-conf", f.SparkConf)
}

// memoryFlags belong to the commands that can spill to disk.
type memoryFlags struct {
	Memory *string `group:"Resources:" placeholder:"SIZE" help:"Keep within this much memory, such as 256MB or 4GB, and spill the rest."`
}

func (f *memoryFlags) apply(j *job.Job) (err error) {
	if f.Memory != nil {
		if j.Resources.Memory, err = job.ParseSize(*f.Memory); err != nil {
			return fmt.Errorf("--memory: %w", err)
		}
	}
	return nil
}
