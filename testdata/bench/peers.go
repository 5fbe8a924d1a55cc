package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A peer is a program to race against. One that is missing has no path.
type peer struct{ path, version string }

// findDuckDB and findPolars look in a folder of environments, one for each program.
func findDuckDB(folder string) peer {
	return findPeer(folder, "duckdb", []string{"--version"}, "duckdb-cli")
}

func findPolars(folder string) peer {
	return findPeer(folder, "python3", []string{"-c", "import polars; print(polars.__version__)"}, "python", "polars>=1.44", "fastexcel")
}

// findPeer tries the folder, then PATH, then has micromamba install the packages into the folder.
func findPeer(folder, program string, askVersion []string, packages ...string) peer {
	environment := filepath.Join(folder, program)
	installed := filepath.Join(environment, "bin", program)
	try := func(path string) peer {
		version, err := exec.Command(path, askVersion...).Output()
		if err != nil {
			return peer{}
		}
		return peer{path, strings.TrimSpace(string(version))}
	}
	for _, path := range []string{installed, program} {
		if found := try(path); found.path != "" {
			return found
		}
	}
	fmt.Fprintf(os.Stderr, "Installing %s into %s\n", strings.Join(packages, " and "), environment)
	install := exec.Command("micromamba", append([]string{"create", "-qy", "-p", environment, "-c", "conda-forge"}, packages...)...)
	install.Stderr = os.Stderr
	if err := install.Run(); err != nil {
		fmt.Fprintf(os.Stderr, "Racing without it: %v\n", err)
	}
	return try(installed)
}
