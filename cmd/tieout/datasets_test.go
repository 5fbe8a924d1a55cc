package main

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestManyFilesGiveTheLocalBytesOnACluster(t *testing.T) {
	rng, files := rand.New(rand.NewPCG(1, 1)), map[string][]byte{}
	for part := range 7 {
		alike, unlike := []byte("id,amount\n"), []byte("amount,id\n")
		if part%3 == 0 {
			unlike = []byte("amount;id\n")
		}
		for range 40 * part {
			id, amount := rng.IntN(900), rng.IntN(9)
			alike, unlike = fmt.Appendf(alike, "%d,%d\n", id, amount), fmt.Appendf(unlike, "%d%c%d\n", amount%8, unlike[len("amount")], id)
		}
		files[fmt.Sprintf("alike-%d.csv", part)], files[fmt.Sprintf("unlike-%d.csv", part)] = alike, unlike
	}
	files["alike-5x.txt"], files["unlike-5x.txt"] = []byte("id,amount\n901,1\n\n902,many\n"), []byte("id,amount\n903,1,1\n")
	trial := newTrial(t, "tieout", files).withStandIn()
	cut := []string{"--spark", "local", "--spark-conf", "spark.tieout.rangeBytes=2000", "--spark-conf", "spark.tieout.buckets=2"}
	trial.expect(trial.agree("diff alike-*.csv unlike-*.csv --key id --output-dir out --exit-code", cut...), "3", "")
	trial.expect(trial.agree("explain alike-* unlike-*.csv --key id --sum amount", cut...), "1", "alike-5x.txt: record 3, line 4")
	trial.expect(trial.agree("diff alike-*.csv unlike-* --key id", cut...), "1", "unlike-5x.txt: record 2, line 2")
}
