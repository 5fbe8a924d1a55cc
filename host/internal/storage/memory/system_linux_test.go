package memory

import (
	"errors"
	"testing"
	"testing/fstest"

	"github.com/tieout/tieout/sdk"
)

func TestRoomIsTheLeastThatAnyLevelSpares(t *testing.T) {
	for name, test := range map[string]struct {
		files map[string]string
		want  int64
	}{
		"machine": {map[string]string{"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "max\n"}, 1024 << 10},
		"parent group": {map[string]string{
			"proc/self/cgroup": "0::/a/b\n", "sys/fs/cgroup/a/b/memory.max": "9000\n",
			"sys/fs/cgroup/a/memory.max": "5000\n", "sys/fs/cgroup/a/memory.stat": "anon 1000\nfile 3000\n",
		}, 4000},
		"version 1 in a container": {map[string]string{
			"proc/self/cgroup": "5:cpu:/x\n4:memory:/x\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "7000\n",
			"sys/fs/cgroup/memory/memory.stat": "rss 1\ntotal_rss 500\n",
		}, 6500},
	} {
		root := fstest.MapFS{"proc/meminfo": {Data: []byte("MemFree: 1 kB\nMemAvailable:  1000 kB\nSwapFree: 24 kB\n")}}
		for file, text := range test.files {
			root[file] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := roomUnder(root); got != test.want {
			t.Errorf("%s: room is %d, want %d", name, got, test.want)
		}
	}
}

func TestGrowRefusesPastTheLimitAndKeepsTheSlice(t *testing.T) {
	g, s := &Guard{limit: held() + 64<<20}, []byte("kept")
	if err := Grow(g, &s, 8<<20); err != nil || cap(s) < 8<<20 {
		t.Fatalf("capacity %d: %v", cap(s), err)
	}
	if err := Grow(g, &s, 128<<20); !errors.Is(err, sdk.ErrRefused) || string(s) != "kept" {
		t.Fatalf("slice %q: %v", s, err)
	}
}
