package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tieout/tieout/formats"
	"github.com/tieout/tieout/host"
	"github.com/tieout/tieout/ops"
)

// standInForSpark takes the arguments of spark-submit and does what the embedded driver would, in
// this process. Like a cluster, it runs tasks in any order, some of them twice, in another folder.
func standInForSpark() {
	fmt.Println("submitted with", os.Args[1:])
	at := slices.IndexFunc(os.Args, func(arg string) bool { return filepath.Base(arg) == "driver.py" })
	check(os.Chdir(filepath.Dir(os.Args[at])))
	manifest := must(os.ReadFile("manifest"))
	tasks, buckets := must(strconv.Atoi(os.Args[at+3])), must(strconv.Atoi(os.Args[at+4]))
	rng := rand.New(rand.NewPCG(uint64(tasks), uint64(buckets)))
	runAll := func(stage string, inputs [][]byte) (outputs [][]byte) {
		outputs = make([][]byte, len(inputs))
		for _, task := range append(rng.Perm(len(inputs)), rng.IntN(len(inputs))) {
			outputs[task] = runStage(stage, task, slices.Concat(manifest, inputs[task]))
		}
		return outputs
	}
	runAll("probe", make([][]byte, tasks))
	runAll("chain", make([][]byte, 1))
	runAll("reduce", shuffle(runAll("split", make([][]byte, tasks)), buckets))
}

func runStage(stage string, task int, input []byte) []byte {
	check(os.WriteFile("input", input, 0o600))
	os.Stdin, os.Stdout = must(os.Open("input")), must(os.Create("output"))
	if status := host.Main([]string{"tieout", "worker", stage, strconv.Itoa(task)}, formats.Builtins(), ops.Builtins()); status != 0 {
		os.Exit(status)
	}
	check(os.Stdin.Close())
	return must(os.ReadFile("output"))
}

// shuffle sorts the frames of all streams by their headers, and makes a stream of each bucket's.
func shuffle(streams [][]byte, buckets int) [][]byte {
	const headerBytes = 16
	var frames [][]byte
	for _, stream := range slices.Backward(streams) {
		for len(stream) > headerBytes {
			size := headerBytes + binary.BigEndian.Uint32(stream[headerBytes-4:])
			frames, stream = append(frames, stream[:size]), stream[size:]
		}
	}
	slices.SortFunc(frames, bytes.Compare)
	shuffled := make([][]byte, buckets)
	for _, frame := range frames {
		bucket := &shuffled[binary.BigEndian.Uint32(frame)]
		*bucket = append(*bucket, frame...)
	}
	for i := range shuffled {
		shuffled[i] = append(shuffled[i], make([]byte, headerBytes)...)
	}
	return shuffled
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
