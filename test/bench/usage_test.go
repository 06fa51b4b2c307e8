package bench

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// usage is what a run's processes took. The memory is the largest peak of any provider.
type usage struct {
	megabytes                     int
	providerCPU, cliCPU, cloudCPU time.Duration
}

// watch samples the processes that work in the folder.
func watch(dir string, done <-chan struct{}) (used usage) {
	counted := map[string]time.Duration{}
	for {
		processes, _ := filepath.Glob("/proc/[0-9]*")
		for _, process := range processes {
			if cwd, _ := os.Readlink(process + "/cwd"); cwd != dir {
				continue
			}
			status, _ := os.ReadFile(process + "/status")
			more := max(cpuTime(process)-counted[process], 0)
			counted[process] += more
			if _, rest, ok := strings.Cut(string(status), "VmHWM:"); ok && strings.Contains(string(status), "terraform-provi") {
				kilobytes, _ := strconv.Atoi(strings.Fields(rest)[0])
				used.megabytes, used.providerCPU = max(used.megabytes, kilobytes/1000), used.providerCPU+more
			} else {
				used.cliCPU += more
			}
		}
		select {
		case <-done:
			return used
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// cloudProcess matches the command lines of Neutron, Keystone and their database, as scripts/stack.sh starts them.
var cloudProcess = regexp.MustCompile(`neutron-server|neutron\.cmd|keystone_app|mariadbd`)

// cloudCPU is what the real services have taken since they started.
func cloudCPU() (total time.Duration) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		if command, _ := os.ReadFile(process + "/cmdline"); cloudProcess.Match(command) {
			total += cpuTime(process)
		}
	}
	return total
}

// cpuTime adds utime and stime of proc(5), which count hundredths of a second.
func cpuTime(process string) time.Duration {
	const utime, stime = 11, 12 // among the fields after the name
	stat, _ := os.ReadFile(process + "/stat")
	_, rest, _ := strings.Cut(string(stat), ") ")
	fields := strings.Fields(rest)
	if len(fields) <= stime {
		return 0
	}
	user, _ := strconv.Atoi(fields[utime])
	system, _ := strconv.Atoi(fields[stime])
	return time.Duration(user+system) * 10 * time.Millisecond
}
