package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// manyFiles times a diff of two folders against that of the same rows in two files.
func (b *bench) manyFiles(c benchmark) (string, error) {
	split := c.job
	split.split = true
	runs, err := b.inTurns(b.rounds, c.job, split)
	if err != nil {
		return "", err
	}
	one, many := runs[0].best(), runs[1].best()
	return fmt.Sprintf("%.2f times as long for %d files a side as for one: %.3f s and %.0f MB against %.3f s and %.0f MB",
		many.Wall.Seconds()/one.Wall.Seconds(), split.parts(), many.Wall.Seconds(), many.PeakMB, one.Wall.Seconds(), one.PeakMB), nil
}

// parts is the number of files that a side is split into.
func (d data) parts() int { return min(1000, d.rows/100) }

// splitSides makes a folder beside each file, and returns the folders and all that is in them.
func splitSides(paths [2]string, parts int) (folders [2]string, files []string, err error) {
	for side, path := range paths {
		folders[side] = strings.TrimSuffix(path, ".csv")
		if err := cached(folders[side], func(draft string) error { return splitFile(path, draft, parts) }); err != nil {
			return folders, nil, err
		}
		for part := range parts {
			files = append(files, partPath(folders[side], part))
		}
	}
	return folders, files, nil
}

func partPath(folder string, part int) string {
	return filepath.Join(folder, fmt.Sprintf("part-%04d.csv", part))
}

// splitFile keeps the order of the rows, each of which must be one line.
func splitFile(path, folder string, parts int) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	lines := slices.Collect(bytes.Lines(text))
	header, rows := lines[:1], lines[1:]
	for part := range parts {
		share := rows[len(rows)*part/parts : len(rows)*(part+1)/parts]
		err := writing(partPath(folder, part), func(w *bufio.Writer) error {
			_, err := w.Write(bytes.Join(slices.Concat(header, share), nil))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
