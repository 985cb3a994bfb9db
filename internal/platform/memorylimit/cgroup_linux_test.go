package memorylimit

import (
	"testing"
	"testing/fstest"
)

func TestCgroupLimitIsLowestOfAncestors(t *testing.T) {
	for name, testCase := range map[string]struct {
		memberships string
		files       map[string]string // under /sys/fs/cgroup
		expected    int64
	}{
		"no cgroup":    {"", nil, unlimited},
		"v2 unlimited": {"0::/a\n", map[string]string{"a/memory.max": "max\n"}, unlimited},
		"v2 ancestor":  {"0::/a/b/c\n", map[string]string{"a/b/c/memory.max": "300\n", "a/b/memory.max": "max\n", "a/memory.max": "200\n", "d/memory.max": "1\n"}, 200},
		"v2 namespace": {"0::/\n", map[string]string{"memory.max": "400\n"}, 400},
		"v1": {"5:cpu:/other\n4:memory:/a:b\n0::/\n", map[string]string{
			"memory/a:b/memory.limit_in_bytes": "500\n", "memory/memory.limit_in_bytes": "9223372036854771712\n", "other/memory.max": "1\n",
		}, 500},
		"v1 container": {"4:memory:/docker/id\n", map[string]string{"memory/memory.limit_in_bytes": "600\n"}, 600},
	} {
		root := fstest.MapFS{"proc/self/cgroup": {Data: []byte(testCase.memberships)}}
		for path, text := range testCase.files {
			root["sys/fs/cgroup/"+path] = &fstest.MapFile{Data: []byte(text)}
		}
		if actual := readCgroupLimit(root); actual != testCase.expected {
			t.Errorf("%s: got %d, expected %d", name, actual, testCase.expected)
		}
	}
}
